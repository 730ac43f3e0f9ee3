import type { Command } from 'commander';
import type { ShapeLeaderboard } from '../../shared/contract/challenges.ts';
import type { Leaderboard } from '../../shared/contract/scores.ts';
import { shapeLeaderboardTable } from '../../shared/presentation/challenge-records.ts';
import { caveatsOf, LEADERBOARD, leaderboardTable } from '../../shared/presentation/score-tables.ts';
import type { DataTable } from '../../shared/presentation/tables.ts';
import { BRIER_CONVENTION, countsInWords, EXCLUSIONS, NORMALIZED_RETURN_NOTE } from '../../shared/scoring/wording.ts';
import { inWorkspace } from './command.ts';
import { formatTable, tableInWords } from './output.ts';
import {
  type FormatOptions,
  formatOption,
  inFormat,
  type ScoreOptions,
  toScoreSettings,
  withScoreOptions,
} from './score-options.ts';

const COLUMNS = Object.values(LEADERBOARD).filter((column) => column !== LEADERBOARD.provenance);

function list(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [[title, ...lines].join('\n  ')];
}

export function leaderboardInWords({ settings, rows, excluded }: Leaderboard): string {
  const leftOut = list('Left out:', countsInWords(EXCLUSIONS, excluded));
  if (rows.length === 0) return ['Nothing to score yet.', ...leftOut].join('\n\n');
  const tables = [...Map.groupBy(rows, (row) => row.provenance)].map(
    ([provenance, own]) =>
      `Provenance: ${provenance}${provenance === 'none' ? ' (rounds that nobody answered)' : ''}\n${formatTable(own, COLUMNS)}`,
  );
  const caveats = rows.flatMap(caveatsOf);
  const notes = [BRIER_CONVENTION, ...(settings.baseline === 'normalized' ? [NORMALIZED_RETURN_NOTE] : [])];
  return [...tables, ...leftOut, ...list('Counted, with a caveat:', caveats), notes.join('\n')].join('\n\n');
}

export function addScore(program: Command): void {
  withScoreOptions(program.command('score').description('score every forecaster beside the market'))
    .addOption(formatOption())
    .action((options: ScoreOptions & FormatOptions, command: Command) =>
      inWorkspace(command, async (context) => {
        const settings = toScoreSettings(options);
        const { shape } = settings.filter;
        if (shape) {
          const tableOf = (board: ShapeLeaderboard): DataTable => shapeLeaderboardTable(shape, board);
          const inWords = (board: ShapeLeaderboard): string =>
            board.records.length === 0 ? 'Nothing to score yet.' : tableInWords(tableOf(board));
          return context.show(
            await context.client.challenges.leaderboard(settings),
            (await inFormat(context, options, tableOf)) ?? inWords,
          );
        }
        const board = await context.client.scores.leaderboard(settings);
        context.show(board, (await inFormat(context, options, leaderboardTable)) ?? leaderboardInWords);
      }),
    );
}
