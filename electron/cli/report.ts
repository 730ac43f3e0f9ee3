import type { WrittenReport } from '../../shared/contract/checkpoints.ts';
import { countOf } from '../../shared/model/format.ts';
import type { Command } from './command.ts';
import { type ScoreOptions, toScoreSettings, withScoreOptions } from './score-options.ts';

function inWords({ path, bytes, events, omissions }: WrittenReport): string {
  return [`Wrote ${path}: ${countOf(events, 'event')}, ${countOf(bytes, 'byte')}.`, ...omissions].join('\n');
}

export function addReport(program: Command): void {
  withScoreOptions(program.command('report'))
    .description('write the leaderboard, charts, events and rationales as one page that opens offline')
    .argument('<file.html>')
    .run(async ({ client, show }, path: string, options: ScoreOptions) =>
      show(await client.reports.write({ path, settings: toScoreSettings(options) }), inWords),
    );
}
