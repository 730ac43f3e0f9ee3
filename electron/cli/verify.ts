import { follow } from '../../shared/contract/progress.ts';
import type { Verification } from '../../shared/contract/workspace.ts';
import { countOf } from '../../shared/model/format.ts';
import { changedOutcomesInWords } from '../../shared/presentation/bundle-words.ts';
import { resolveTyped } from '../platform/paths.ts';
import { withScratch } from '../sharing/bundles/scratch.ts';
import { verifyBundle } from '../sharing/bundles/verify.ts';
import { readText } from '../platform/reading/short-file.ts';
import { describeVerification } from './bundle-output.ts';
import { collect, type Command, misuse, stoppable } from './command.ts';
import { section, showProgress } from './output.ts';

function inWords({ ok, entries, blobs, root, changedOutcomes, problems }: Verification): string {
  if (!ok) return section('The ledger does not verify.', ...problems.map(({ message }) => message));
  return [
    `The ledger verifies: ${countOf(entries, 'entry', 'entries')}, ${countOf(blobs, 'stored text')}, and all projections.`,
    `Root: ${root}`,
    ...changedOutcomesInWords(changedOutcomes),
    'Its owner could rebuild a ledger whole. Only a root that someone else holds can show that they did not.',
  ].join('\n');
}

export function addVerify(program: Command): void {
  program
    .subcommand(
      'verify [file.reckoner]',
      "check a bundle and score it again, or with no file check the workspace's hashes and projections",
    )
    .option('--checkpoint <file>', 'an earlier checkpoint that the bundle must extend; may be repeated', collect)
    .option('--receipt <file>', "an entrant's signed receipt that its ledger must hold; may be repeated", collect)
    .option('--root <file.pem>', 'the certificate of a further timestamp authority to trust; may be repeated', collect)
    .option('--rebuild', "first make the workspace's projections anew from its entries")
    .run(async ({ client, show }, file, { rebuild, checkpoint, receipt, root }) => {
      if (file === undefined) {
        if (checkpoint || receipt || root)
          misuse('--checkpoint, --receipt and --root are for a bundle. Name its file.');
        const result = await follow(rebuild ? client.workspace.rebuild() : client.workspace.verify());
        if (!result.ok) process.exitCode = 1;
        return show(result, inWords);
      }
      if (rebuild) misuse('--rebuild is for a workspace, not for a bundle.');
      // It goes round the API, which would open a workspace: a stranger has none, and should not be left with one.
      const request = {
        path: resolveTyped(file),
        checkpoints: checkpoint?.map(readText),
        receipts: receipt?.map(readText),
        roots: root?.map(readText),
      };
      const result = await stoppable('The bundle was not verified.', (signal) =>
        withScratch((scratch) =>
          verifyBundle({ ...request, scratch }, (progress) => {
            signal.throwIfAborted();
            showProgress(progress);
          }),
        ),
      );
      if (!result.ok) process.exitCode = 1;
      show(result, describeVerification);
    });
}
