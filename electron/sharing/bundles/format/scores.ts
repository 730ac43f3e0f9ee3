import { z } from 'zod';
import type { StatedContents } from '../../../../shared/contract/bundles.ts';
import type { TrackRecord } from '../../../../shared/contract/challenges.ts';
import { type ScoreSettings, scoreSettings } from '../../../../shared/contract/scores.ts';
import type { Reader } from '../../../ledger/sql.ts';

const score = z.number().nullable();
const interval = z.tuple([z.number(), z.number()]).nullable();
const counts = z.record(z.string(), z.int());
const rank = z.int().nullable();

const statedRow = z.object({
  forecaster: z.string(),
  forecasterId: z.string(),
  signer: z.string().nullable(),
  promptId: z.string().nullable(),
  mode: z.string().nullable(),
  arm: z.object({ study: z.string(), name: z.string() }).nullable(),
  provenance: z.string(),
  derived: z.coerce.boolean(),
  events: z.int(),
  rounds: z.int(),
  probabilities: z.int(),
  provisional: z.boolean(),
  brier: score,
  brierInterval: interval,
  ece: score,
  eceInterval: interval,
  averageReturn: score,
  averageReturnInterval: interval,
  longShots: z.boolean(),
  brierVsMarket: score,
  brierVsMarketInterval: interval,
  pairedEvents: z.int(),
  verdict: z.string().nullable(),
  ranks: z.object({ brier: rank, ece: rank, averageReturn: rank }),
  excluded: counts,
  flags: counts,
  // Format 1 has none of these.
  mayHaveKnown: z.boolean().optional(),
  basis: z.string().nullable().optional(),
  tiedAt: rank.optional(),
  rankedBy: z.string().optional(),
  coverage: z.number().optional(),
  evidence: z
    .object({
      events: z.int(),
      gap: score,
      interval,
      finding: z.string(),
      test: z.string(),
      tries: z.int(),
      obstacles: z.array(z.string()),
      overruled: z.int(),
      corrected: z.int(),
      overdue: z.int(),
    })
    .nullable()
    .optional(),
});
export type StatedRow = z.infer<typeof statedRow>;

const estimate = z.object({ mean: z.number(), interval, challenges: z.int() }).nullable();

const statedRecord = z.object({
  shape: z.string(),
  forecaster: z.string(),
  forecasterId: z.string(),
  signer: z.string(),
  rank,
  tiedAt: rank,
  answered: z.number(),
  provisional: z.boolean(),
  settled: z.int(),
  settledByHand: z.int(),
  corrected: z.int(),
  open: z.int(),
  late: z.int(),
  cancelled: z.int(),
  skipped: z.int(),
  correct: z.int().nullable(),
  accuracy: score,
  accuracyInterval: interval,
  points: estimate,
  brier: estimate,
  rankedProbability: estimate,
  scaledCrps: estimate,
  crps: estimate,
  scaledWis: estimate,
  wis: estimate,
  adjusted: score,
  ece: score,
  coverage: z.array(z.object({ level: z.number(), inside: z.int(), share: z.number(), band: interval })),
});
export type StatedRecord = z.infer<typeof statedRecord>;

/**
 * What a bundle states of its scores. It is part of the format, so it is spelt out here and holds no wording: the
 * app's own scores may gain fields and reword their labels.
 */
export const statedScores = z.object({
  excluded: counts,
  rows: z.array(statedRow),
  trackRecords: z.array(statedRecord).optional(),
});
export type StatedScores = z.infer<typeof statedScores>;

export function scoresJson(scores: StatedScores): string {
  return `${JSON.stringify(statedScores.parse(scores), null, 2)}\n`;
}

/** A bundle's scores are those of all that it holds. Its filter has done its work, except to name a study. */
export function settingsOf(scoring: Partial<ScoreSettings>, { filter }: StatedContents): ScoreSettings {
  return scoreSettings.parse({ ...scoring, filter: { study: filter.study } });
}

type Identity = Pick<
  StatedRow,
  'forecasterId' | 'signer' | 'promptId' | 'mode' | 'arm' | 'provenance' | 'mayHaveKnown'
>;

function keyOf({ forecasterId, signer, promptId, mode, arm, provenance, mayHaveKnown = false }: Identity): string {
  return JSON.stringify([forecasterId, signer, promptId, mode, arm?.study, arm?.name, provenance, mayHaveKnown]);
}

/** Rows of equal score may stand in any order, and another release may choose another. */
export function inStatedOrder<Row extends Identity>(rows: Row[], stated: StatedScores): Row[] {
  const places = new Map(stated.rows.map((row, place) => [keyOf(row), place]));
  const placeOf = (row: Identity): number => places.get(keyOf(row)) ?? places.size;
  return rows.toSorted((a, b) => placeOf(a) - placeOf(b));
}

const PROVENANCES = ['live', 'backtest', 'imported', 'simulated', 'none'];

type Ordered = Pick<StatedRow, 'provenance' | 'ranks' | 'provisional' | 'brier'>;

/** The format's order of rows. Format 1 ranked by Brier, so its order is this one too. */
export function byStanding(a: Ordered, b: Ordered): number {
  return (
    PROVENANCES.indexOf(a.provenance) - PROVENANCES.indexOf(b.provenance) ||
    (a.ranks.brier ?? Number.MAX_VALUE) - (b.ranks.brier ?? Number.MAX_VALUE) ||
    Number(a.provisional) - Number(b.provisional) ||
    (a.brier ?? 2) - (b.brier ?? 2)
  );
}

export function stateRows(rows: object[]): StatedRow[] {
  return z.array(statedRow).parse(rows);
}

export function stateRecords(db: Reader, records: TrackRecord[]): StatedRecord[] {
  const sql =
    'SELECT name AS forecaster, id AS forecasterId, signer FROM entries JOIN forecasters USING (seq) WHERE id = ?';
  return records.map((record) => statedRecord.parse({ ...record, ...db.get<object>(sql, record.forecaster.id) }));
}

function sentencesOn(subject: string, stated: unknown, found: unknown): string[] {
  const spell = (value: unknown): string => (value === undefined ? 'nothing' : JSON.stringify(value));
  return Array.from(
    differencesBetween(stated, found),
    (one) =>
      `${[subject, ...one.path].join(' ')}: the bundle states ${spell(one.stated)}, and its entries give ${spell(one.found)}.`,
  );
}

/** Where the stated scores are not the ones that were worked out, in sentences. */
export function scoreDifferences(stated: StatedScores, found: StatedScores): string[] {
  const nameOf = ({ forecaster, provenance }: StatedRow): string => `${forecaster} (${provenance})`;
  const unmatched = new Map(found.rows.map((row) => [keyOf(row), row]));
  const differences = stated.rows.flatMap((row) => {
    const own = unmatched.get(keyOf(row));
    unmatched.delete(keyOf(row));
    return own ? sentencesOn(nameOf(own), row, own) : `${nameOf(row)}: the entries give no such row.`;
  });
  const isInOrder = stated.rows.toSorted(byStanding).every((row, place) => row === stated.rows[place]);
  return [
    ...differences,
    ...Array.from(unmatched.values(), (row) => `${nameOf(row)}: the bundle leaves this row out.`),
    ...sentencesOn('Track record', stated.trackRecords, found.trackRecords),
    ...sentencesOn('Left out as', stated.excluded, found.excluded),
    ...(isInOrder ? [] : ['The rows are not in the order of their ranks and scores.']),
  ];
}

/** The same sums, added up in another order, end in other digits. */
const TOLERANCE = 1e-9;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** Where what a bundle states is not what its entries give. */
export function* differencesBetween(
  stated: unknown,
  found: unknown,
  path: string[] = [],
): Generator<{ path: string[]; stated: unknown; found: unknown }> {
  if (stated === found) return;
  if (typeof stated === 'number' && typeof found === 'number' && Math.abs(stated - found) <= TOLERANCE) return;
  if (isRecord(stated) && isRecord(found)) {
    for (const key of new Set([...Object.keys(found), ...Object.keys(stated)])) {
      if (stated[key] !== found[key]) yield* differencesBetween(stated[key], found[key], [...path, key]);
    }
  } else yield { path, stated, found };
}
