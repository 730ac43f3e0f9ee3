import { type ExportPreview, withholding } from '../../shared/contract/bundles.ts';
import { follow } from '../../shared/contract/progress.ts';
import { countOf } from '../../shared/model/format.ts';
import { inlineTextsInWords } from '../../shared/presentation/bundle-words.ts';
import { describeContents } from './bundle-output.ts';
import { Command, misuse, stoppable } from './command.ts';
import { paragraphs, section } from './output.ts';
import { NOTES_OPTION } from './report.ts';
import { SCORE_OPTIONS, toScoreSettings } from './score-options.ts';

function describe(heading: string, preview: ExportPreview): string {
  const { contents, signer, withheld } = preview;
  return paragraphs(
    section(heading, `Signer: ${signer}`),
    describeContents(contents, withheld),
    inlineTextsInWords(preview),
  );
}

export function addExport(program: Command): void {
  const command = program
    .subcommand(
      'export <file.reckoner>',
      'write the ledger, or a part of it, as a signed bundle that anyone can verify',
    )
    .choice(
      '--withhold <text...>',
      'beside notes, leave out article text, raw requests and replies, or addresses of servers',
      withholding.options,
    )
    .include(NOTES_OPTION)
    .option('--include-open-challenges', 'unseal the submissions to challenges that are not over')
    .option('--dry-run', 'show what would be in it and left out, and write nothing')
    .include(SCORE_OPTIONS)
    .run(async ({ client, show }, file, { withhold: named = [], include, includeOpenChallenges, dryRun, ...flags }) => {
      if (flags.horizon) misuse('--horizon narrows scores, and cannot choose what a bundle holds.');
      if (include && named.includes('notes')) misuse('Notes cannot be both included and withheld.');
      const withhold = include ? named : [...named, 'notes' as const];
      const { filter, ...scoring } = toScoreSettings(flags);
      const options = { filter, scoring, withhold, includeOpenChallenges };
      if (dryRun)
        return show(await follow(client.bundles.preview(options)), (plan) => describe(`Would write ${file}.`, plan));
      const result = await stoppable('Nothing was exported.', (signal) =>
        follow(client.bundles.export({ ...options, path: file }, { signal })),
      );
      show(result, () => describe(`Wrote ${result.path} (${countOf(result.bytes, 'byte')}).`, result));
    });
  command.options.find(({ long }) => long === '--horizon')?.hideHelp();
}
