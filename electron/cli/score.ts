import type { Leaderboard } from '../../shared/contract/scores.ts';
import { shapeLeaderboardTable } from '../../shared/presentation/challenge-records.ts';
import { caveatsOf, LEADERBOARD, leaderboardTable } from '../../shared/presentation/score-tables.ts';
import type { DataTable } from '../../shared/presentation/tables.ts';
import { BRIER_CONVENTION, countsInWords, EXCLUSIONS, NORMALIZED_RETURN_NOTE } from '../../shared/scoring/wording.ts';
import type { Command } from './command.ts';
import { formatTable, lines, paragraphs, section, tableInWords } from './output.ts';
import { FORMAT, SCORE_OPTIONS, showScores, toScoreSettings } from './score-options.ts';

const COLUMNS = Object.values(LEADERBOARD).filter((column) => column !== LEADERBOARD.provenance);

export function leaderboardInWords({ settings, rows, excluded }: Leaderboard): string {
  const leftOut = section('Left out:', countsInWords(EXCLUSIONS, excluded));
  if (rows.length === 0) return paragraphs('Nothing to score yet.', leftOut);
  const tables = [...Map.groupBy(rows, (row) => row.provenance)].map(
    ([provenance, own]) =>
      `Provenance: ${provenance}${provenance === 'none' ? ' (rounds that nobody answered)' : ''}\n${formatTable(own, COLUMNS)}`,
  );
  const notes = lines(BRIER_CONVENTION, settings.baseline === 'normalized' && NORMALIZED_RETURN_NOTE);
  return paragraphs(tables, leftOut, section('Counted, with a caveat:', rows.flatMap(caveatsOf)), notes);
}

export function addScore(program: Command): void {
  program
    .subcommand('score', 'score every forecaster beside the market')
    .include(SCORE_OPTIONS)
    .include(FORMAT)
    .runCreating(async (context, { format, ...options }) => {
      const settings = toScoreSettings(options);
      const { shape } = settings.filter;
      if (!shape) {
        const board = await context.client.scores.leaderboard(settings);
        return showScores(context, format, board, leaderboardTable, leaderboardInWords);
      }
      const board = await context.client.challenges.leaderboard(settings);
      const tableOf = (): DataTable => shapeLeaderboardTable(shape, board);
      const inWords = (): string => (board.records.length === 0 ? 'Nothing to score yet.' : tableInWords(tableOf()));
      return showScores(context, format, board, tableOf, inWords);
    });
}
