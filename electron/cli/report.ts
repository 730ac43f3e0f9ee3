import { countOf } from '../../shared/model/format.ts';
import { type Command, sharedOptions, stoppable } from './command.ts';
import { lines } from './output.ts';
import { SCORE_OPTIONS, toScoreSettings } from './score-options.ts';

export const NOTES_OPTION = sharedOptions().choice(
  '--include <what...>',
  'also put in people’s notes and imported rationales, which otherwise stay out',
  ['notes'] as const,
);

export function addReport(program: Command): void {
  program
    .subcommand(
      'report <file.html>',
      'write the leaderboard, charts, events and rationales as one page that opens offline',
    )
    .include(NOTES_OPTION)
    .include(SCORE_OPTIONS)
    .run(async ({ client, show }, path, { include, ...options }) => {
      const request = { path, settings: toScoreSettings(options), withoutNotes: !include };
      show(await stoppable('No report was written.', (signal) => client.reports.write(request, { signal })), (report) =>
        lines(
          `Wrote ${report.path}: ${countOf(report.events, 'event')}, ${countOf(report.bytes, 'byte')}.`,
          report.omissions,
        ),
      );
    });
}
