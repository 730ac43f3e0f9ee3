import { resolve } from 'node:path';
import type { Command } from 'commander';
import { follow } from '../../shared/contract/progress.ts';
import type { Verification } from '../../shared/contract/workspace.ts';
import { countOf } from '../../shared/model/format.ts';
import { withScratch } from '../sharing/bundles/scratch.ts';
import { verifyBundle } from '../sharing/bundles/verify.ts';
import { describeVerification } from './bundle-output.ts';
import { type CommonOptions, collect, inWorkspace } from './command.ts';
import { clearProgress, print, printJson, showProgress } from './output.ts';
import { readText } from './read-text.ts';

interface Flags {
  rebuild?: boolean;
  checkpoint?: string[];
  root?: string[];
}

function inWords({ ok, entries, blobs, root, problems }: Verification): string {
  if (!ok) return ['The ledger does not verify.', ...problems.map(({ message }) => `  ${message}`)].join('\n');
  return [
    `The ledger verifies: ${countOf(entries, 'entry', 'entries')}, ${countOf(blobs, 'stored text')}, and all projections.`,
    `Root: ${root}`,
    'Its owner could rebuild a ledger whole. Only a root that someone else holds can show that they did not.',
  ].join('\n');
}

function verifyWorkspace({ rebuild, checkpoint, root }: Flags, command: Command): Promise<void> {
  if (checkpoint || root) command.error('error: --checkpoint and --root are for a bundle. Name its file.');
  return inWorkspace(
    command,
    async ({ client, show }) => {
      const result = await follow(rebuild ? client.workspace.rebuild() : client.workspace.verify());
      show(result, inWords);
      if (!result.ok) process.exitCode = 1;
    },
    { mustExist: true },
  );
}

/** It goes round the API, which would open a workspace: a stranger has none, and should not be left with one. */
async function verifyFile(file: string, { rebuild, checkpoint, root }: Flags, command: Command): Promise<void> {
  if (rebuild) command.error('error: --rebuild is for a workspace, not for a bundle.');
  const request = { path: resolve(file), checkpoints: checkpoint?.map(readText), roots: root?.map(readText) };
  const result = await withScratch((scratch) => verifyBundle({ ...request, scratch }, showProgress));
  clearProgress();
  if (command.optsWithGlobals<CommonOptions>().json) printJson(result);
  else print(describeVerification(result));
  if (!result.ok) process.exitCode = 1;
}

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description("check a bundle and score it again, or with no file check the workspace's hashes and projections")
    .argument('[file.reckoner]')
    .option('--checkpoint <file>', 'an earlier checkpoint that the bundle must extend; may be repeated', collect)
    .option('--root <file.pem>', 'the certificate of a further timestamp authority to trust; may be repeated', collect)
    .option('--rebuild', "first make the workspace's projections anew from its entries")
    .action((file: string | undefined, flags: Flags, command: Command) =>
      file === undefined ? verifyWorkspace(flags, command) : verifyFile(file, flags, command),
    );
}
