import { type Cell, toCsv } from '../../../../shared/presentation/csv.ts';
import { FILES } from './layout.ts';
import type { StatedRecord, StatedRow, StatedScores } from './scores.ts';

// The tables are part of the format, byte for byte, so they hold no wording.

type Columns<Row> = Record<string, (row: Row) => Cell | undefined>;

export const VARIANT_COLUMNS: Columns<
  Pick<StatedRow, 'forecaster' | 'forecasterId' | 'signer' | 'promptId' | 'mode' | 'arm'>
> = {
  forecaster: (row) => row.forecaster,
  forecaster_id: (row) => row.forecasterId,
  signer: (row) => row.signer,
  prompt_id: (row) => row.promptId,
  context_mode: (row) => row.mode,
  study: (row) => row.arm?.study,
  arm: (row) => row.arm?.name,
};

function withInterval<Row>(
  name: string,
  value: Columns<Row>[string],
  interval: (row: Row) => number[] | null | undefined,
): Columns<Row> {
  return { [name]: value, [`${name}_low`]: (row) => interval(row)?.[0], [`${name}_high`]: (row) => interval(row)?.[1] };
}

function scoreColumns(name: string, field: 'brier' | 'ece' | 'averageReturn' | 'brierVsMarket'): Columns<StatedRow> {
  return withInterval(
    name,
    (row) => row[field],
    (row) => row[`${field}Interval`],
  );
}

const LEADERBOARD_COLUMNS: Columns<StatedRow> = {
  ...VARIANT_COLUMNS,
  provenance: (row) => row.provenance,
  rank: (row) => row.ranks.brier,
  events: (row) => row.events,
  probabilities: (row) => row.probabilities,
  ...scoreColumns('brier', 'brier'),
  ...scoreColumns('ece', 'ece'),
  ...scoreColumns('average_return', 'averageReturn'),
  ...scoreColumns('brier_vs_market', 'brierVsMarket'),
  verdict: (row) => row.verdict,
};

function estimateColumns(
  name: string,
  field: 'points' | 'brier' | 'rankedProbability' | 'scaledCrps',
): Columns<StatedRecord> {
  return withInterval(
    name,
    (record) => record[field]?.mean,
    (record) => record[field]?.interval,
  );
}

const RECORD_COLUMNS: Columns<StatedRecord> = {
  shape: (record) => record.shape,
  forecaster: (record) => record.forecaster,
  forecaster_id: (record) => record.forecasterId,
  signer: (record) => record.signer,
  rank: (record) => record.rank,
  settled: (record) => record.settled,
  settled_by_hand: (record) => record.settledByHand,
  open: (record) => record.open,
  late: (record) => record.late,
  cancelled: (record) => record.cancelled,
  skipped: (record) => record.skipped,
  ...estimateColumns('points', 'points'),
  ...estimateColumns('brier', 'brier'),
  ...estimateColumns('ranked_probability', 'rankedProbability'),
  ...estimateColumns('scaled_crps', 'scaledCrps'),
  accuracy: (record) => record.accuracy,
  ece: (record) => record.ece,
};

function csvOf<Row>(columns: Columns<Row>, rows: Row[]): string {
  return toCsv([Object.keys(columns), ...rows.map((row) => Object.values(columns).map((cell) => cell(row) ?? null))]);
}

/** The tables that repeat `scores.json`, by name. */
export function scoreTables({ rows, trackRecords }: StatedScores): Record<string, string> {
  return {
    [FILES.leaderboard]: csvOf(LEADERBOARD_COLUMNS, rows),
    ...(trackRecords && { [FILES.trackRecords]: csvOf(RECORD_COLUMNS, trackRecords) }),
  };
}
