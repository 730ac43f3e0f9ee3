import type { StudyDifference, StudyGroup, StudyResults } from '../../../shared/contract/studies.ts';
import type { Standing } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import { type Estimate, estimateMean, type Interval, UNIT } from '../../../shared/scoring/estimate.ts';
import { meanOf, sumOf } from '../../../shared/scoring/mean.ts';
import { detectableGap, pValueOf, type Test } from '../../../shared/scoring/significance.ts';
import { type TestedGap, testGap, type Verdict } from '../../../shared/scoring/verdict.ts';
import type { EventRow } from '../../ledger/queries/events.ts';
import { labelOf, type VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { clusterOf } from '../../scoring/table/load.ts';
import { pairsAmong } from '../../scoring/verdicts/family.ts';
import { verdictOf } from '../../scoring/verdicts/judge.ts';
import { NEARLY_ALL } from '../../scoring/verdicts/sample.ts';

export type Who = Omit<StudyGroup, 'category'>;

export interface OnEvent {
  event: EventRow;
}

/** One answer behind the results. */
export interface Observation extends OnEvent {
  who: Who;
  arm: string | null;
  /** What a comparison calls its arm. */
  side?: string;
  result: number | string;
  /** The seq of its forecast or assessment, if it has one of its own. */
  entry: number | null;
}

export interface Analysis {
  results: StudyResults;
  observations: Observation[];
}

export function findingOf(verdict: Verdict): StudyDifference['finding'] {
  if (verdict === 'better') return 'lower';
  return verdict === 'worse' ? 'higher' : verdict;
}

export function categoryOf({ event }: OnEvent): string {
  return event.category ?? 'No category';
}

/** All of the items under null, and then those of each category. Nothing if there are none. */
export function byCategory<Item extends OnEvent>(items: Item[]): [string | null, Item[]][] {
  if (items.length === 0) return [];
  return [[null, items], ...[...Map.groupBy(items, categoryOf)].sort(([a], [b]) => a.localeCompare(b, 'en'))];
}

/** Of one item for each event, and at least one. */
export function estimateOf<Item extends OnEvent>(
  items: Item[],
  value: (item: Item) => number,
  range?: Interval,
): Estimate {
  const values = items.map((item) => ({ cluster: clusterOf(item.event), value: value(item) }));
  return required(estimateMean(values, range), 'events');
}

/** Where every event agrees, their spread would claim certainty, so the exact binomial bound over clusters stands in. */
export function shareOf<Item extends OnEvent>(items: Item[], counts: (item: Item) => boolean): Estimate {
  const share = estimateOf(items, (item) => Number(counts(item)), UNIT);
  if (share.mean > 0 && share.mean < 1) return share;
  const bound = 0.025 ** (1 / new Set(items.map(({ event }) => clusterOf(event))).size);
  return { ...share, interval: share.mean === 0 ? [0, 1 - bound] : [bound, 1] };
}

/** The p-value that agrees with the test. One for a fixed sample would not hold of a sequential one. */
export function correctedPValue({ ratio, finding }: TestedGap, { tries, isSequential }: Test): number | null {
  return ratio && finding !== 'tooFew' && !isSequential ? Math.min(1, tries * pValueOf(ratio)) : null;
}

export function detectableIn({ ratio, finding }: TestedGap, test: Test): number | null {
  return ratio && finding !== 'tooFew' ? detectableGap(ratio, test) : null;
}

/** The sample standard deviation, of at least two. */
export function deviationOf(values: number[]): number {
  const mean = meanOf(values);
  return Math.sqrt(sumOf(values.map((value) => (value - mean) ** 2)) / (values.length - 1));
}

/** Answers by who gave them, in order of label. */
export function byForecaster<Item extends { who: Who }>(items: Item[]): [Who, Item[]][] {
  return [...Map.groupBy(items, ({ who }) => `${who.provenance} ${who.label}`)]
    .sort(([a], [b]) => a.localeCompare(b, 'en'))
    .map(([, own]) => [required(own[0], 'answer').who, own]);
}

/** A row of results for each forecaster over all events, and for each of its categories. */
export function scoresOf<Item extends OnEvent & { who: Who }, Score>(
  items: Item[],
  score: (own: Item[]) => Score,
): (StudyGroup & Score)[] {
  return byForecaster(items).flatMap(([who, answers]) =>
    byCategory(answers).map(([category, own]) => ({ ...who, category, ...score(own) })),
  );
}

/** Above this many forecasters, their pairs are too many to list. */
export const MOST_PAIRED = 100;

/** Every two of one provenance, or among many each with the leader: the highest mean, of those with half the most events. */
function pairsToShow<Item>(sides: [Who, Item[]][], value: (item: Item) => number): [[Who, Item[]], [Who, Item[]]][] {
  return [...Map.groupBy(sides, ([who]) => who.provenance).values()].flatMap((alike) => {
    if (sides.length <= MOST_PAIRED)
      return alike.flatMap((one, at) => alike.slice(at + 1).map((other) => [one, other]));
    const most = Math.max(...alike.map(([, own]) => own.length));
    const leader = alike
      .filter(([, own]) => 2 * own.length >= most)
      .reduce((best, one) => (meanOf(one[1].map(value)) > meanOf(best[1].map(value)) ? one : best));
    return alike.filter((one) => one !== leader).map((one) => [one, leader]);
  });
}

/** Pairs of forecasters, on the events that both have. Every pair is a try, shown or not. No forecast is scored, so there is no verdict. */
export function amongForecasters<Item extends OnEvent & { who: Who }>(
  items: Item[],
  value: (item: Item) => number,
  { sampled, otherTries }: { sampled: number; otherTries: number },
): StudyDifference[] {
  const sides = byForecaster(items);
  const tries = pairsAmong(sides.length) + otherTries;
  return pairsToShow(sides, value).flatMap(([[who, own], [rival, theirs]]) => {
    const others = new Map(theirs.map((item) => [item.event.seq, value(item)]));
    const all = own.flatMap((item) => {
      const other = others.get(item.event.seq);
      return other === undefined
        ? []
        : { event: item.event, cluster: clusterOf(item.event), value: value(item) - other };
    });
    const test = { tries, isSequential: all.length < NEARLY_ALL * sampled };
    return byCategory(all).map(([category, gaps]): StudyDifference => {
      const tested = testGap(gaps, test);
      const verdict = verdictOf({ obstacles: [], finding: tested.finding, isExploratory: category !== null });
      return {
        ...who,
        category,
        first: who.label,
        second: rival.label,
        difference: estimateOf(gaps, (gap) => gap.value),
        pValue: correctedPValue(tested, test),
        finding: findingOf(verdict),
        tries,
        detectable: detectableIn(tested, test),
        verdict: null,
        basis: null,
        evidence: null,
        flags: {},
      };
    });
  });
}

/** Who made a forecast, or null if it came late. */
export function authorOf(db: Reader, variants: VariantRow[], forecast: number | null): Who | null {
  const sql = 'SELECT variant, standing FROM forecasts WHERE seq = ?';
  const { standing, ...row } = required(db.get<{ variant: number; standing: Standing }>(sql, forecast), 'forecast');
  if (standing === 'late') return null;
  const variant = required(
    variants.find((one) => one.seq === row.variant),
    'variant',
  );
  return { forecaster: variant.name, label: labelOf(variant, variants), provenance: standing };
}

/** A model that was changed between runs is two forecasters. */
export function versionedLabel(one: { name: string; version: number }, all: (typeof one)[]): string {
  const hasOthers = all.some(({ name, version }) => name === one.name && version !== one.version);
  return hasOthers ? `${one.name} (v${one.version})` : one.name;
}
