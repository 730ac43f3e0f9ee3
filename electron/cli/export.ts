import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { type ExportPreview, type Withholding, withholding } from '../../shared/contract/bundles.ts';
import { follow } from '../../shared/contract/progress.ts';
import { countOf } from '../../shared/model/format.ts';
import { describeContents } from './bundle-output.ts';
import { inWorkspace } from './command.ts';
import { type ScoreOptions, toScoreSettings, withScoreOptions } from './score-options.ts';

interface Flags extends ScoreOptions {
  withhold?: Withholding[];
  includeOpenChallenges?: boolean;
  dryRun?: boolean;
}

function describe(heading: string, { contents, signer, withheld }: ExportPreview): string {
  const { containing } = withheld;
  return [
    heading,
    `Signer: ${signer}`,
    ...describeContents(contents),
    ...(containing > 0 ? [`Among the withheld: ${countOf(containing, 'text')} that would give another away`] : []),
  ].join('\n  ');
}

function exportBundle(file: string, flags: Flags, command: Command): Promise<void> {
  if (flags.horizon) command.error('error: --horizon narrows scores, and cannot choose what a bundle holds.');
  const { filter, ...scoring } = toScoreSettings(flags);
  const options = { filter, scoring, withhold: flags.withhold, includeOpenChallenges: flags.includeOpenChallenges };
  return inWorkspace(
    command,
    async ({ client, show }) => {
      if (flags.dryRun) {
        show(await follow(client.bundles.preview(options)), (preview) => describe(`Would write ${file}.`, preview));
        return;
      }
      const result = await follow(client.bundles.export({ ...options, path: resolve(file) }));
      show(result, () => describe(`Wrote ${result.path} (${countOf(result.bytes, 'byte')}).`, result));
    },
    { mustExist: true },
  );
}

export function addExport(program: Command): void {
  const command = program
    .command('export')
    .description('write the ledger, or a part of it, as a signed bundle that anyone can verify')
    .argument('<file.reckoner>')
    .addOption(
      new Option('--withhold <text...>', 'leave out article text, raw requests and replies, or private notes').choices(
        withholding.options,
      ),
    )
    .option('--include-open-challenges', 'unseal the submissions to challenges that are not over')
    .option('--dry-run', 'show what would be in it and left out, and write nothing');
  withScoreOptions(command).action(exportBundle);
  command.options.find(({ long }) => long === '--horizon')?.hideHelp();
}
