import type { ArmScore, MovedEvent, StudyDifference } from '../../../shared/contract/studies.ts';
import { required } from '../../../shared/model/errors.ts';
import { estimateMean, quantile } from '../../../shared/scoring/estimate.ts';
import { SAME_SCORE } from '../../../shared/scoring/significance.ts';
import { countsInWords, type Exclusion, FLAGS, type Flag } from '../../../shared/scoring/wording.ts';
import { lossOf } from '../../../shared/shapes/index.ts';
import type { Loss } from '../../../shared/shapes/shape.ts';
import { idAt } from '../../ledger/entries.ts';
import { memoized } from '../../ledger/sql.ts';
import { lossIn } from '../../scoring/table/means.ts';
import { type PairedRound, pairEvents, pairRounds, pairWithMarket } from '../../scoring/table/pairing.ts';
import { byProvenance, entryOf, MARKET, type ScoredForecast } from '../../scoring/table/rows.ts';
import { type Selection, selectAmong } from '../../scoring/table/select.ts';
import type { Source } from '../../scoring/table/table.ts';
import { Tally } from '../../scoring/table/tally.ts';
import { type Judge, judgeOf, type Side } from '../../scoring/verdicts/judge.ts';
import { gateOf } from './gate.ts';
import { gridOf } from './grid.ts';
import type { Arm, Layout, Pair } from './layout.ts';
import {
  type Analysis,
  byCategory,
  categoryOf,
  correctedPValue,
  detectableIn,
  deviationOf,
  estimateOf,
  findingOf,
  type Observation,
  type Who,
} from './measure.ts';

type Scored = Observation & { result: number };

/** The whole sample under null, or one category of it. */
interface Slice {
  category: string | null;
  selection: Selection;
  judge: Judge;
  /** Those that have anything to score. */
  sidesOf(arm: Arm): Side[];
}

function sliceOf(category: string | null, selection: Selection, judge: Judge): Slice {
  const known = new Map<Arm, Side[]>();
  const sidesOf = (arm: Arm): Side[] =>
    memoized(known, arm, () => arm.sidesIn(selection).filter(({ forecasts }) => forecasts.length > 0));
  return { category, selection, judge, sidesOf };
}

/** The sample was registered, but a breakdown was not, so its verdicts are exploratory as under any filter. */
function categoriesOf(db: Source, whole: Selection): Slice[] {
  const events = [...new Set(whole.forecasts.map(({ event }) => event))];
  const categories = byCategory(events.map(({ row }) => ({ event: row }))).flatMap(([category]) => category ?? []);
  return categories.map((category) => {
    const settings = { ...whole.settings, filter: { ...whole.settings.filter, categories: [category] } };
    const selection = selectAmong(
      db,
      settings,
      whole.events.filter(({ row }) => categoryOf({ event: row }) === category),
    );
    return sliceOf(category, selection, judgeOf(db, selection));
  });
}

function nameOf(whole: Slice, arm: Arm, { identity }: Side): string {
  const hasTwin = identity.mayHaveKnown && whole.sidesOf(arm).some((side) => !side.identity.mayHaveKnown);
  return hasTwin ? `${arm.arm} (may have known)` : arm.arm;
}

/** A comparison has one provenance, so where an arm has several, its name says which of them is compared. */
function sideName(whole: Slice, arm: Arm, side: Side): string {
  const { provenance } = side.identity;
  const isMixed = whole.sidesOf(arm).some(({ identity }) => identity.provenance !== provenance);
  return isMixed ? `${nameOf(whole, arm, side)} (${provenance})` : nameOf(whole, arm, side);
}

/** Two sides have the weaker of their provenances. */
function whoOf({ forecaster, label }: Arm, ...sides: Side[]): Who {
  const { provenance } = required(
    sides
      .map(({ identity }) => identity)
      .sort(byProvenance)
      .at(-1),
    'side',
  );
  return { forecaster, label, provenance: provenance === 'none' ? null : provenance };
}

/** An arm is asked about one round of each event. The market answers the first arm's. */
function observe(whole: Slice, arms: Arm[]): Scored[] {
  const own = arms.flatMap((arm) =>
    whole.sidesOf(arm).flatMap((side) => {
      const about = { who: whoOf(arm, side), arm: nameOf(whole, arm, side), side: sideName(whole, arm, side) };
      return side.forecasts.map((one) => ({
        ...about,
        event: { ...one.event.row, cluster: one.event.cluster },
        result: lossIn(one),
        entry: entryOf(one),
      }));
    }),
  );
  const market = arms.slice(0, 1).flatMap((arm) =>
    whole.sidesOf(arm).flatMap((side) => {
      const about = { who: whoOf(arm, side), arm: MARKET, entry: null };
      const rounds = pairWithMarket(side.forecasts, whole.selection.settings.baseline);
      return rounds.map(({ forecast, second }) => ({
        ...about,
        event: { ...forecast.event.row, cluster: forecast.event.cluster },
        result: second,
      }));
    }),
  );
  return [...own, ...market];
}

function scoreArms(observations: Scored[], { range }: Loss): ArmScore[] {
  return byCategory(observations).flatMap(([category, inCategory]) =>
    Array.from(Map.groupBy(inCategory, ({ who, arm }) => `${who.provenance} ${arm}`).values(), (own): ArmScore => {
      const { who, arm } = required(own[0], 'answer');
      const values = Float64Array.from(own, ({ result }) => result);
      return {
        ...who,
        category,
        arm: arm ?? MARKET,
        brier: estimateOf(own, ({ result }) => result, range),
        deviation: own.length > 1 ? deviationOf([...values]) : null,
        quartiles: [quantile(values, 0.25), quantile(values, 0.75)],
      };
    }),
  );
}

function flagsOf(sides: Side[]): StudyDifference['flags'] {
  const flags = new Tally<Flag>();
  for (const side of sides) flags.absorb(side.flags);
  return flags.counts();
}

interface Compared {
  difference: StudyDifference;
  rounds: PairedRound[];
}

/** Each side of one arm against each of the other, where they share an event. */
function compare(whole: Slice, slice: Slice, [first, second]: Pair, { range }: Loss): Compared[] {
  const { category, selection, judge } = slice;
  const widest = range[1] - range[0];
  return slice.sidesOf(first).flatMap((one) =>
    (second ? slice.sidesOf(second) : [null]).flatMap((other) => {
      const rounds = other
        ? pairRounds(one.forecasts, other.forecasts, selection.vectorOf)
        : pairWithMarket(one.forecasts, selection.settings.baseline);
      const gaps = pairEvents(rounds);
      const estimate = estimateMean(gaps, [-widest, widest]);
      if (!estimate) return [];
      const { verdict, basis, evidence, tested, test } = judge(one, other, gaps);
      const sides = other ? [one, other] : [one];
      const difference = {
        ...whoOf(first, ...sides),
        category,
        first: sideName(whole, first, one),
        second: second && other ? sideName(whole, second, other) : MARKET,
        difference: estimate,
        pValue: correctedPValue(tested, test),
        finding: findingOf(verdict),
        tries: test.tries,
        detectable: detectableIn(tested, test),
        verdict,
        basis,
        evidence,
        flags: flagsOf(sides),
      };
      return { difference, rounds };
    }),
  );
}

const MOST_MOVED = 10;

function movedIn(db: Source, { difference: { label, first, second }, rounds }: Compared): MovedEvent[] {
  const traceOf = (forecast: ScoredForecast | null): string | null => {
    const entry = forecast && entryOf(forecast);
    return entry === null ? null : idAt(db, entry);
  };
  return rounds
    .filter(({ value }) => Math.abs(value) > SAME_SCORE)
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value))
    .slice(0, MOST_MOVED)
    .map(({ forecast, other, ...losses }) => ({
      label,
      first,
      second,
      event: forecast.event.row.key,
      title: forecast.event.row.title,
      losses: [losses.first, losses.second],
      traces: [traceOf(forecast), traceOf(other)],
    }));
}

function caveatsOf(whole: Slice, arms: Arm[]): string[] {
  return [...Map.groupBy(arms, ({ label }) => label)].flatMap(([label, own]) =>
    countsInWords(FLAGS, flagsOf(own.flatMap((arm) => whole.sidesOf(arm)))).map((line) => `${label}: ${line}.`),
  );
}

function excludedIn({ selection, groups }: Layout): Selection['excluded'] {
  // Other forecasters have answered an experiment's events too.
  if (selection.settings.filter.events === undefined) return selection.excluded;
  const excluded = new Tally<Exclusion>();
  for (const arm of groups.flatMap(({ arms }) => arms))
    for (const side of arm.sidesIn(selection)) excluded.absorb(side.excluded);
  return excluded.counts();
}

/** What counts is decided by `select`, and each verdict by the judge, as for Compare. */
export function analyseArms(db: Source, layout: Layout): Analysis {
  const { name, kind, selection, sample, groups } = layout;
  const { withLeaks, filter } = selection.settings;
  const loss = lossOf(filter.shape);
  const whole = sliceOf(null, selection, layout.judge);
  const slices = [whole, ...categoriesOf(db, selection)];
  const observed = groups.map(({ arms }) => observe(whole, arms));
  const compared = groups.flatMap(({ pairs }) =>
    slices.flatMap((slice) => pairs.flatMap((pair) => compare(whole, slice, pair, loss))),
  );
  return {
    observations: observed.flat(),
    results: {
      name,
      kind,
      loss: loss.name,
      withLeaks,
      excluded: excludedIn(layout),
      scores: observed.flatMap((own) => scoreArms(own, loss)),
      differences: compared.map(({ difference }) => difference),
      caveats: groups.flatMap(({ arms }) => caveatsOf(whole, arms)),
      sampled: sample.size,
      ...gridOf(db, layout, loss),
      moved: compared.flatMap((one) => (one.difference.category === null ? movedIn(db, one) : [])),
      gate: gateOf(db, layout),
    },
  };
}
