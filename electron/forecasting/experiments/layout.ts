import { scoreSettings } from '../../../shared/contract/scores.ts';
import type { ArmResults, GridCell } from '../../../shared/contract/studies.ts';
import { required } from '../../../shared/model/errors.ts';
import { armOfRepeat } from '../../../shared/model/experiment.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { type Flag, LEAKS as LEAK_FLAGS } from '../../../shared/scoring/wording.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { designsOf } from '../../ledger/queries/experiments.ts';
import { flagBits } from '../../scoring/table/columns.ts';
import { poolAnswers, poolMarkets, scoreDerived } from '../../scoring/table/derive.ts';
import { isShaped } from '../../scoring/table/load.ts';
import { lossIn } from '../../scoring/table/means.ts';
import { MARKET, type Row, roundOf, type ScoredForecast } from '../../scoring/table/rows.ts';
import { type Selection, select } from '../../scoring/table/select.ts';
import type { Source } from '../../scoring/table/table.ts';
import { Tally } from '../../scoring/table/tally.ts';
import type { VectorOf } from '../../scoring/table/vectors.ts';
import type { Assigned } from '../../scoring/verdicts/assigned.ts';
import { type Judge, judgeOf, type Side } from '../../scoring/verdicts/judge.ts';
import { armsOf, type Design } from './design.ts';
import { byForecaster, versionedLabel } from './measure.ts';
import type { Registered } from './registered.ts';

/** One way of asking one forecaster, or a mean of several. */
export interface Arm extends Pick<GridCell, 'forecaster' | 'label' | 'arm' | 'prompt' | 'context'> {
  /** The seqs of the variants whose answers it is made of, with 0 for one that has none yet. */
  variants: number[];
  /** One for each provenance, and apart where they may have known the outcome, as on the leaderboard. */
  sidesIn(selection: Selection): Side[];
  /** The forecasts of each repeat after the first. */
  repeats: ScoredForecast[][];
}

/** The second is null for the market. */
export type Pair = [Arm, Arm | null];

/** What a study or an experiment asked and compares. All of its results are read from this. */
export interface Layout {
  name: string;
  kind: ArmResults['kind'];
  selection: Selection;
  judge: Judge;
  /** The seq of each event's round, by the event's. */
  sample: Map<number, number>;
  /** A study compares arms within each forecaster. An experiment has one group. */
  groups: { arms: Arm[]; pairs: Pair[] }[];
  gate: Pair[];
}

function pairsOf(arms: Arm[], names: [string, string][]): Pair[] {
  const armNamed = (name: string): Arm =>
    required(
      arms.find(({ arm }) => arm === name),
      `arm ${name}`,
    );
  return names.map(([first, second]) => [armNamed(first), second === MARKET ? null : armNamed(second)]);
}

/** The mean of several arms, wherever every one of them answered. */
function meanForecasts(db: Source, [first = [], ...others]: ScoredForecast[][], vectorOf: VectorOf): ScoredForecast[] {
  const rounds = others.map((own) => new Map(own.map((one) => [roundOf(one), one])));
  return first.flatMap((forecast) => {
    const members = [forecast, ...rounds.flatMap((other) => other.get(roundOf(forecast)) ?? [])];
    if (members.length <= others.length) return [];
    const vectors = members.map(vectorOf);
    const mean = isShaped(forecast.event.row) ? poolAnswers(db, members, 'mean') : poolMarkets(vectors, meanOf);
    const made = mean && scoreDerived(vectors, 0, mean);
    const derived = made && { ...forecast, ...made, at: 0, loss: made.columns.loss[0] ?? Number.NaN };
    return derived && !Number.isNaN(lossIn(derived)) ? derived : [];
  });
}

const LEAKS = flagBits(LEAK_FLAGS);

/** `who` is any row of the forecaster. */
function rowsOfArm(rows: Row[], who: Row, arm: string): Row[] {
  const { forecasterId, signer, provenance } = who.identity;
  return rows.filter(
    ({ identity: own }) =>
      own.arm?.name === arm &&
      own.forecasterId === forecasterId &&
      own.signer === signer &&
      own.provenance === provenance,
  );
}

function meanSides(db: Source, selection: Selection, who: Row, name: string, members: string[]): Side[] {
  const parts = members.flatMap((arm) => rowsOfArm(selection.rows, who, arm));
  const last = parts.at(-1);
  if (!last) return [];
  return [false, true].map((mayHaveKnown): Side => {
    const madeFrom = ({ rows, vectorOf }: Selection): ScoredForecast[] => {
      const own = members.map((arm) => rowsOfArm(rows, who, arm).flatMap(({ forecasts }) => forecasts));
      return meanForecasts(db, own, vectorOf).filter(
        ({ columns }) => Boolean((columns.flags[0] ?? 0) & LEAKS) === mayHaveKnown,
      );
    };
    const flags = new Tally<Flag>();
    for (const part of parts) if (mayHaveKnown || !part.identity.mayHaveKnown) flags.absorb(part.flags);
    const identity = { ...last.identity, row: `${last.identity.row}/${name}`, mayHaveKnown };
    return { ...last, identity, flags, forecasts: madeFrom(selection), madeFrom, parts };
  });
}

/** Versions and provenances are never pooled, so each is a group. */
export function studyLayout({ db, author }: Ledger, design: Design, kind: Layout['kind'], withLeaks: boolean): Layout {
  const { name, definition } = design;
  const selection = select(db, scoreSettings.parse({ withLeaks, filter: { study: name, shape: definition.shape } }));
  const variants = selection.rows.flatMap(({ variant }) =>
    variant?.arm?.study === name && variant.signer === author ? variant : [],
  );
  const named = selection.rows.flatMap((row) => {
    const [{ variant }, { provenance }] = [row, row.identity];
    if (!variant || !variants.includes(variant) || provenance === 'none') return [];
    return { row, who: { forecaster: variant.name, label: versionedLabel(variant, variants), provenance } };
  });
  const { asked, means, comparisons } = armsOf(design);
  const groups = byForecaster(named).map(([{ forecaster, label }, [first]]) => {
    const { row } = required(first, 'arm');
    const madeOf = (arm: string, members: string[]): Omit<Arm, 'prompt' | 'context' | 'sidesIn'> => {
      const own = members.map((member) => rowsOfArm(selection.rows, row, member)[0]?.variant?.seq ?? 0);
      return { forecaster, label, arm, variants: own, repeats: [] };
    };
    const arms: Arm[] = [
      ...asked.map(({ arm, prompt, mode }) => ({
        ...madeOf(arm.name, [arm.name]),
        prompt: row.variant?.prompt === null ? null : prompt.name,
        context: mode,
        sidesIn: ({ rows }: Selection) => rowsOfArm(rows, row, arm.name),
      })),
      ...means.map(({ name: arm, members }) => ({
        ...madeOf(arm, members),
        prompt: null,
        context: asked[0]?.mode ?? null,
        sidesIn: (slice: Selection) => meanSides(db, slice, row, arm, members),
      })),
    ];
    return { arms, pairs: pairsOf(arms, comparisons) };
  });
  const sample = new Map(design.sample.map(({ event, round }) => [event, round]));
  return { name, kind, selection, judge: judgeOf(db, selection), sample, groups, gate: [] };
}

/** Each sample that the signer's experiments have had, under any name, with the seq of the entry that first registered it. */
function registeredSamples({ db, author }: Ledger): Map<string, number> {
  const newestFirst = designsOf(db, author).reverse();
  return new Map(newestFirst.map(({ seq, body }) => [body.rounds.toSorted().join(), seq]));
}

/** A variant's answers to other rounds are no part of the experiment. */
function assignedSides(selection: Selection, variant: number | undefined, assigned: Assigned): Side[] {
  return selection.rows
    .filter((row) => row.variant && row.variant.seq === variant)
    .map((row) => {
      const madeFrom = ({ rows }: Selection): ScoredForecast[] =>
        rows
          .filter(({ identity }) => identity.row === row.identity.row)
          .flatMap(({ forecasts }) => forecasts.filter((one) => assigned.rounds.has(roundOf(one))));
      return { ...row, forecasts: madeFrom(selection), madeFrom, assigned };
    });
}

/** Scores and verdicts come from the first repeat, which is the one that the leaderboard has. */
export function experimentLayout(ledger: Ledger, registered: Registered, withLeaks: boolean): Layout {
  const { db } = ledger;
  const { name, registration, shape } = registered;
  const sample = new Map(registered.sample.map(({ event, seq }) => [event, seq]));
  const events = Array.from(sample.keys(), (event) => getEvent(db, event).key);
  const selectRepeat = (repeat: number): Selection => {
    const study = armOfRepeat(repeat, shape !== undefined)?.study;
    return select(db, scoreSettings.parse({ withLeaks, filter: { events, shape, study } }));
  };
  const selection = selectRepeat(1);
  const samples = registeredSamples(ledger);
  const since = required(samples.get(registration.rounds.toSorted().join()), 'sample');
  const assigned = { rounds: new Set(sample.values()), since };
  let later: Selection | undefined;
  const arms = registered.arms.map(
    ({ variants: [first, ...others], forecaster, prompt, ...arm }): Arm => ({
      forecaster,
      label: forecaster,
      arm: arm.name,
      prompt,
      context: arm.mode ?? null,
      variants: [first ?? 0],
      sidesIn: (slice) => assignedSides(slice, first, assigned),
      repeats: others.map((variant) =>
        assignedSides((later ??= selectRepeat(2)), variant, assigned).flatMap(({ forecasts }) => forecasts),
      ),
    }),
  );
  const [pairs = [], gate = []] = [registration.comparisons, registration.gate ?? []].map((all) =>
    pairsOf(
      arms,
      all.map(({ candidate, baseline }) => [candidate, baseline]),
    ),
  );
  const judge = judgeOf(db, selection, { entrants: registered.tried, slices: samples.size });
  return { name, kind: 'experiment', selection, judge, sample, groups: [{ arms, pairs }], gate };
}
