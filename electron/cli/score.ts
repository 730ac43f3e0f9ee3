import type { Command } from 'commander';
import type { Leaderboard, ScoreRow } from '../../shared/contract/scores.ts';
import { formatCount, formatFixed, formatInterval, formatSigned, NO_VALUE } from '../../shared/model/format.ts';
import { caveatsOf, leaderboardTable } from '../../shared/presentation/score-tables.ts';
import {
  BRIER_CONVENTION,
  countsInWords,
  EXCLUSIONS,
  NORMALIZED_RETURN_NOTE,
  VERDICT_WORDS,
} from '../../shared/scoring/wording.ts';
import { inWorkspace } from './command.ts';
import { type Column, formatTable } from './output.ts';
import {
  type FormatOptions,
  formatOption,
  inFormat,
  type ScoreOptions,
  toScoreSettings,
  withScoreOptions,
} from './score-options.ts';

const COLUMNS: Column<ScoreRow>[] = [
  { title: '#', align: 'right', cell: (row) => String(row.ranks.brier ?? NO_VALUE) },
  { title: 'Forecaster', cell: (row) => (row.provisional ? `${row.label} (provisional)` : row.label) },
  { title: 'Events', align: 'right', cell: (row) => formatCount(row.events) },
  { title: 'Brier', align: 'right', cell: (row) => formatFixed(row.brier, 4) },
  { title: '95%', cell: (row) => formatInterval(row.brierInterval, 3) },
  { title: 'ECE', align: 'right', cell: (row) => formatFixed(row.ece, 4) },
  { title: 'Return', align: 'right', cell: (row) => formatFixed(row.averageReturn, 3) },
  { title: '95%', cell: (row) => formatInterval(row.averageReturnInterval, 2) },
  { title: 'vs market', align: 'right', cell: (row) => (row.verdict ? formatSigned(row.brierVsMarket, 4) : '') },
  { title: '95%', cell: (row) => (row.verdict ? formatInterval(row.brierVsMarketInterval, 3) : '') },
  { title: '', cell: (row) => (row.verdict ? VERDICT_WORDS[row.verdict] : '') },
];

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
        const board = await context.client.scores.leaderboard(toScoreSettings(options));
        context.show(board, (await inFormat(context, options, leaderboardTable)) ?? leaderboardInWords);
      }),
    );
}
