import { countOf } from '../../shared/model/format.ts';
import type { Command } from './command.ts';
import { lines } from './output.ts';
import { SCORE_OPTIONS, toScoreSettings } from './score-options.ts';

export function addReport(program: Command): void {
  program
    .subcommand(
      'report <file.html>',
      'write the leaderboard, charts, events and rationales as one page that opens offline',
    )
    .include(SCORE_OPTIONS)
    .run(async ({ client, show }, path, options) =>
      show(await client.reports.write({ path, settings: toScoreSettings(options) }), (report) =>
        lines(
          `Wrote ${report.path}: ${countOf(report.events, 'event')}, ${countOf(report.bytes, 'byte')}.`,
          report.omissions,
        ),
      ),
    );
}
