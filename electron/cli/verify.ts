import type { Command } from 'commander';
import { follow } from '../../shared/contract/progress.ts';
import type { Verification } from '../../shared/contract/workspace.ts';
import { countOf } from '../../shared/format.ts';
import { inWorkspace } from './command.ts';

function inWords({ ok, entries, blobs, root, problems }: Verification): string {
  if (!ok) return ['The ledger does not verify.', ...problems.map(({ message }) => `  ${message}`)].join('\n');
  return [
    `The ledger verifies: ${countOf(entries, 'entry', 'entries')}, ${countOf(blobs, 'stored text')}, and all projections.`,
    `Root: ${root}`,
    'Its owner could rebuild a ledger whole. Only a root that someone else holds can show that they did not.',
  ].join('\n');
}

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description('check every hash, and that the projections agree with the entries')
    .option('--rebuild', 'first make the projections anew from the entries')
    .action(({ rebuild }: { rebuild?: boolean }, command: Command) =>
      inWorkspace(
        command,
        async ({ client, show }) => {
          const result = await follow(rebuild ? client.workspace.rebuild() : client.workspace.verify());
          show(result, inWords);
          if (!result.ok) process.exitCode = 1;
        },
        { mustExist: true },
      ),
    );
}
