import { setFlagsFromString } from 'node:v8';
import { isDefaultView, type Leaderboard, type ScoreRow } from '../../shared/contract/scores.ts';
import { readable } from '../../shared/model/errors.ts';
import {
  caveatsOf,
  judgedRow,
  LEADERBOARD,
  leaderboardTable,
  rankColumn,
  rankingInWords,
} from '../../shared/presentation/score-tables.ts';
import { EXPLORATORY_NOTE, LEAKS_NOTE, settingsInWords } from '../../shared/presentation/settings-words.ts';
import { verdictLine } from '../../shared/presentation/verdict-words.ts';
import { BRIER_CONVENTION, countsInWords, EXCLUSIONS } from '../../shared/scoring/wording.ts';
import { type Command, misuse } from './command.ts';
import { formatTable, lines, paragraphs, section, warn } from './output.ts';
import { FORMAT, reasonsInWords, SCORE_OPTIONS, showScores, toScoreSettings } from './score-options.ts';
import { saveFigures, SVG } from './svg.ts';

function standingsInWords(provenance: ScoreRow['provenance'], rows: ScoreRow[]): string {
  const columns = Object.values({ ...LEADERBOARD, rank: rankColumn(rows) }).filter(
    (column) => column !== LEADERBOARD.provenance,
  );
  return lines(
    `Provenance: ${provenance}${provenance === 'none' ? ' (rounds that nobody answered)' : ''}`,
    formatTable(rows, columns),
    rankingInWords(rows),
  );
}

export function leaderboardInWords({ settings, rows, excluded }: Leaderboard): string {
  const leftOut = section('Left out:', countsInWords(EXCLUSIONS, excluded));
  if (rows.length === 0) return paragraphs('Nothing to score yet.', leftOut);
  const marks = lines(
    settings.withLeaks && LEAKS_NOTE,
    !isDefaultView(settings) && [EXPLORATORY_NOTE, readable(`Settings: ${settingsInWords(settings)}.`)],
  );
  const tables = Array.from(
    Map.groupBy(rows, (row) => row.provenance),
    (table) => standingsInWords(...table),
  );
  return paragraphs(
    marks,
    tables,
    leftOut,
    section('Counted, with a caveat:', rows.flatMap(caveatsOf)),
    BRIER_CONVENTION,
  );
}

function whyOf(row: ScoreRow): string[] {
  const judged = judgedRow(row);
  return judged
    ? [lines(readable(`${row.label}, ${row.provenance}. ${verdictLine(judged)}.`), reasonsInWords(judged))]
    : [];
}

export function addScore(program: Command): void {
  program
    .subcommand('score', 'score every forecaster beside the market')
    .include(SCORE_OPTIONS)
    .include(FORMAT)
    .include(SVG)
    .option('--why', 'give the reasons for each verdict, and what would settle it')
    .runCreating(async (context, { format, why, svg, ...options }) => {
      if (why && (format || context.json)) misuse('--why is for reading. With --json, each row has its `evidence`.');
      // A scan's objects last to its end. V8 would answer with more room for short-lived ones: 35 MB that only cost time.
      setFlagsFromString('--semi-space-growth-factor=1');
      const settings = toScoreSettings(options);
      const { shapes, showsNumbers } = await context.client.scores.choices();
      // JSON keeps one form, whatever the workspace holds.
      if (showsNumbers && !context.json) settings.filter.shape ??= 'number';
      const { shape } = settings.filter;
      if (shape) return (await import('./score-shape.ts')).scoreShape(context, shape, settings, { format, why, svg });
      const numbers = shapes.includes('number') && 'Numbers are scored apart: add --shape number.';
      if (numbers && (format || context.json)) warn(numbers);
      const board = await context.client.scores.leaderboard(settings);
      await saveFigures(context, svg, async (draw) => [
        ...(await draw.leaderboard(board)),
        ...(await draw.events(settings.filter.events ?? [], settings)),
      ]);
      const hint = board.rows.some(({ verdict }) => verdict) && 'For the reasons behind each verdict, add --why.';
      const inWords = (): string =>
        paragraphs(leaderboardInWords(board), why ? board.rows.flatMap(whyOf) : hint, numbers);
      return showScores(context, format, board, leaderboardTable, inWords);
    });
}
