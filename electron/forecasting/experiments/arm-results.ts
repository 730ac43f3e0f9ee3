import { scoreSettings } from '../../../shared/contract/scores.ts';
import type { ArmScore, StudyDifference } from '../../../shared/contract/studies.ts';
import { required } from '../../../shared/model/errors.ts';
import { quantile, type Resample, resampler } from '../../../shared/scoring/bootstrap.ts';
import { countsInWords, FLAGS, type Flag } from '../../../shared/scoring/wording.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { scoresByEvent } from '../../scoring/table/event-scores.ts';
import { pairEvents, pairRounds, type Side } from '../../scoring/table/pairing.ts';
import { type Answer, MARKET, type Row } from '../../scoring/table/rows.ts';
import { select } from '../../scoring/table/select.ts';
import { Tally } from '../../scoring/table/tally.ts';
import { type Arms, armsOf } from './arms.ts';
import type { Design } from './design.ts';
import {
  type Analysis,
  byCategory,
  byForecaster,
  differencesOf,
  estimateOf,
  type Observation,
  type OnEvent,
  versionedLabel,
  type Who,
} from './measure.ts';

type Scored = Observation & { result: number };

/** The mean of several arms, wherever every one of them answered. */
function meanAnswers([first = [], ...others]: Answer[][]): Answer[] {
  const byRound = others.map((answers) => new Map(answers.map((answer) => [answer.round, answer.probabilities])));
  return first.flatMap((answer) => {
    const probabilities = answer.probabilities.map(
      (own, slot) =>
        byRound.reduce((sum, other) => sum + (other.get(answer.round)?.[slot] ?? Number.NaN), own) /
        (others.length + 1),
    );
    return probabilities.some(Number.isFinite) ? [{ ...answer, forecast: null, probabilities }] : [];
  });
}

function answersByArm({ asked, means }: Arms, rows: Row[]): Map<string, Answer[]> {
  const answersOf = (arm: string): Answer[] => rows.find(({ variant }) => variant?.arm?.name === arm)?.answers ?? [];
  return new Map([
    ...asked.map(({ arm }): [string, Answer[]] => [arm.name, answersOf(arm.name)]),
    ...means.map(({ name, members }): [string, Answer[]] => [name, meanAnswers(members.map(answersOf))]),
  ]);
}

/** A study asks about one round of each event. */
function paired(first: Side, second: Side): (OnEvent & { first: number; value: number })[] {
  return pairRounds(first, second).map((round) => ({
    ...required(pairEvents([round])[0], 'pair'),
    event: round.round.event.row,
  }));
}

function observe(who: Who, arms: Map<string, Answer[]>): Scored[] {
  const [reference = []] = arms.values();
  const own = [...arms].flatMap(([arm, answers]) =>
    answers.map((answer) => {
      const { brier } = required(scoresByEvent([answer])[0], 'score');
      return { who, arm, event: answer.round.event.row, result: brier, entry: answer.forecast };
    }),
  );
  return [
    ...own,
    ...paired(null, reference).map(({ event, first }) => ({ who, arm: MARKET, event, result: first, entry: null })),
  ];
}

function scoreArms(who: Who, observations: Scored[], resample: Resample): ArmScore[] {
  return byCategory(observations).flatMap(([category, inCategory]) =>
    Array.from(
      Map.groupBy(inCategory, ({ arm }) => arm ?? MARKET),
      ([arm, own]): ArmScore => {
        const brier = estimateOf(own, ({ result }) => result, resample);
        const values = Float64Array.from(own, ({ result }) => result);
        const squares = values.reduce((sum, value) => sum + (value - brier.mean) ** 2, 0);
        const deviation = own.length > 1 ? Math.sqrt(squares / (own.length - 1)) : null;
        return { ...who, category, arm, brier, deviation, quartiles: [quantile(values, 0.25), quantile(values, 0.75)] };
      },
    ),
  );
}

function compareArms(
  who: Who,
  { comparisons }: Arms,
  arms: Map<string, Answer[]>,
  resample: Resample,
): StudyDifference[] {
  return comparisons.flatMap(([first, second]) =>
    differencesOf({ ...who, first, second }, paired(arms.get(first) ?? [], arms.get(second) ?? []), resample),
  );
}

function caveatsOf({ label }: Who, rows: Row[]): string[] {
  const flags = new Tally<Flag>();
  for (const row of rows) flags.absorb(row.flags);
  return countsInWords(FLAGS, flags.counts()).map((line) => `${label}: ${line}.`);
}

/** What counts is decided by `select`, as for the leaderboard. Versions and provenances are never pooled. */
export function analyseArms({ db, author }: Ledger, design: Design, kind: 'context' | 'elicitation'): Analysis {
  const { name, definition, sample } = design;
  const filter = { study: name, events: sample.map(({ event }) => getEvent(db, event).key) };
  const { rows, excluded } = select(db, scoreSettings.parse({ filter }));
  const own = rows.flatMap((row) => {
    const {
      variant,
      identity: { provenance },
    } = row;
    const isOwn = variant?.arm?.study === name && variant.signer === author && provenance !== 'none';
    return isOwn ? [{ row, variant, provenance }] : [];
  });
  const variants = own.map(({ variant }) => variant);
  const named = own.map(({ row, variant, provenance }) => ({
    row,
    who: { forecaster: variant.name, label: versionedLabel(variant, variants), provenance },
  }));
  const arms = armsOf(design);
  const resample = resampler(definition.seed);
  const parts = byForecaster(named).map(([who, group]) => {
    const armRows = group.map(({ row }) => row);
    const answers = answersByArm(arms, armRows);
    const observations = observe(who, answers);
    return {
      observations,
      scores: scoreArms(who, observations, resample),
      differences: compareArms(who, arms, answers, resample),
      caveats: caveatsOf(who, armRows),
    };
  });
  return {
    observations: parts.flatMap(({ observations }) => observations),
    results: {
      name,
      kind,
      excluded,
      scores: parts.flatMap(({ scores }) => scores),
      differences: parts.flatMap(({ differences }) => differences),
      caveats: parts.flatMap(({ caveats }) => caveats),
    },
  };
}
