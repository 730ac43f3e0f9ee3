import type { ResultsQuery, StudyAnswer, StudyAnswersQuery, StudyResults } from '../../../shared/contract/studies.ts';
import { JUDGE_DIMENSIONS } from '../../../shared/model/assessment.ts';
import { countOf } from '../../../shared/model/format.ts';
import { byDimension } from '../../../shared/presentation/studies/wording.ts';
import { meanOf, sumOf } from '../../../shared/scoring/mean.ts';
import { RECALL_WORDS } from '../../../shared/scoring/recall.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { readRegistrations, registrationOf } from '../../ledger/queries/experiments.ts';
import { gradeOf } from '../../ledger/queries/recall.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { clusteredEvents } from '../../scoring/links/clusters.ts';
import { pairsAmong } from '../../scoring/verdicts/family.ts';
import { analyseArms } from './arm-results.ts';
import { calledIn, type Design } from './design.ts';
import { experimentLayout, studyLayout } from './layout.ts';
import { analyseLeaks } from './leak-results.ts';
import {
  amongForecasters,
  type Analysis,
  authorOf,
  byForecaster,
  categoryOf,
  estimateOf,
  MOST_PAIRED,
  type OnEvent,
  scoresOf,
  shareOf,
  versionedLabel,
} from './measure.ts';
import { readRegistered } from './registered.ts';
import { readDesign } from './store.ts';

interface Assessed extends OnEvent {
  seq: number;
  name: string;
  version: number;
  forecast: number | null;
}

/** An assessment serves every study that asks for it. Each version's first answer counts. */
function assessmentsOf({ db, author }: Ledger, { definition, sample }: Design): Assessed[] {
  const sql = `SELECT min(a.seq) AS seq, name, version, forecast FROM assessments a JOIN forecasters f ON f.seq = assessor
    JOIN entries e ON e.seq = a.seq WHERE event = ? AND f.signer = ? AND body ->> 'type' = ? GROUP BY assessor, forecast`;
  const eventAt = clusteredEvents(db);
  return sample.flatMap(({ event, forecasts }) =>
    db
      .all<Omit<Assessed, 'event'>>(sql, event, author, definition.kind)
      .filter(({ forecast }) => forecast === null || forecasts.includes(forecast))
      .filter(({ name }) => calledIn(definition).includes(name))
      .map((row) => ({ ...row, event: eventAt(event) })),
  );
}

/** Any other study of the kind could have been shown in this one's place. */
function scopeOf(
  { db, author }: Ledger,
  { name, definition, sample }: Design,
): { sampled: number; otherTries: number } {
  const others = readRegistrations(db).filter(
    (one) => one.written.author === author && one.study === definition.kind && one.name !== name,
  );
  return {
    sampled: sample.length,
    otherTries: sumOf(others.map(({ arms }) => (arms.length > 1 ? pairsAmong(arms.length) : 0))),
  };
}

function analyseRecall(ledger: Ledger, design: Design): Analysis {
  const { name, sample } = design;
  const assessed = assessmentsOf(ledger, design);
  const observations = assessed.flatMap((one) => {
    const grade = gradeOf(ledger.db, one.seq, one.event);
    const who = { forecaster: one.name, label: versionedLabel(one, assessed), provenance: null };
    return grade ? [{ who, event: one.event, arm: null, entry: one.seq, grade, result: RECALL_WORDS[grade] }] : [];
  });
  const scores = scoresOf(observations, (own) => ({
    right: shareOf(own, ({ grade }) => grade === 'right'),
    wrong: shareOf(own, ({ grade }) => grade === 'wrong'),
    unrecognised: shareOf(own, ({ grade }) => grade === 'unrecognised'),
  }));
  const caveats = byForecaster(observations)
    .filter(([, answers]) => answers.length < sample.length)
    .map(
      ([{ label }, answers]) =>
        `${label}: left out for want of an answer, ${countOf(sample.length - answers.length, 'event')}.`,
    );
  const differences = amongForecasters(observations, ({ grade }) => Number(grade === 'right'), scopeOf(ledger, design));
  return { observations, results: { name, kind: 'recall', scores, differences, excluded: {}, caveats } };
}

/** Two versions of a judge are two scales, so only the latest that has answered is read. */
function analyseJudge(ledger: Ledger, design: Design, judge: string): Analysis {
  const { db } = ledger;
  const { name, sample } = design;
  const assessed = assessmentsOf(ledger, design);
  const version = assessed.reduce((latest, one) => Math.max(latest, one.version), 1);
  const variants = readVariants(db);
  const observations = assessed.flatMap(({ seq, event, forecast, ...by }) => {
    const { body } = readEntry(db, seq, 'assessment');
    const who = authorOf(db, variants, forecast);
    if (by.version !== version || body.type !== 'judge' || !who) return [];
    const result = meanOf(JUDGE_DIMENSIONS.map((dimension) => body.scores[dimension]));
    return [{ who, event, arm: null, entry: seq, scores: body.scores, result }];
  });
  const scores = scoresOf(observations, (own) => ({
    dimensions: byDimension((dimension) => estimateOf(own, (one) => one.scores[dimension], [1, 5])),
    overall: estimateOf(own, ({ result }) => result, [1, 5]),
  }));
  const missing = sumOf(sample.map(({ forecasts }) => forecasts.length)) - observations.length;
  const caveats = missing > 0 ? [`Left out for want of a score: ${countOf(missing, 'rationale')}.`] : [];
  if (design.definition.shape && scores.some(({ category, overall }) => !category && overall.events < sample.length))
    caveats.push(
      'Each mean is over the challenges that its forecaster gave reasons for. Compare by the paired differences.',
    );
  if (scores.filter(({ category }) => category === null).length > MOST_PAIRED)
    caveats.push('Among so many, each is compared only with the leader. The findings allow for every pair.');
  const differences = amongForecasters(observations, ({ result }) => result, scopeOf(ledger, design));
  const label = versionedLabel({ name: judge, version }, assessed);
  return { observations, results: { name, kind: 'judge', judge: label, scores, differences, excluded: {}, caveats } };
}

function isExperiment({ db, author }: Ledger, name: string): boolean {
  const registration = registrationOf(readRegistrations(db), author, name);
  return registration !== undefined && !registration.study;
}

function analyse(ledger: Ledger, name: string, withLeaks: boolean = false): Analysis {
  if (isExperiment(ledger, name))
    return analyseArms(ledger.db, experimentLayout(ledger, readRegistered(ledger.db, name), withLeaks));
  const design = readDesign(ledger.db, name);
  const { definition } = design;
  if (definition.kind === 'recall') return analyseRecall(ledger, design);
  if (definition.kind === 'judge') return analyseJudge(ledger, design, definition.judge);
  if (definition.kind === 'leak') return analyseLeaks(ledger, design, definition.judge, scopeOf(ledger, design));
  return analyseArms(ledger.db, studyLayout(ledger, design, definition.kind, withLeaks));
}

export function readResults({ ledger }: Dependencies, { name, withLeaks }: ResultsQuery): StudyResults {
  return ledger.read(() => analyse(ledger, name, withLeaks)).results;
}

export function listAnswers({ ledger }: Dependencies, query: StudyAnswersQuery): StudyAnswer[] {
  const { name, label, provenance, category, arms, withLeaks } = query;
  // An experiment compares arms of different forecasters, and their names tell them apart.
  const isOfAnyone = isExperiment(ledger, name);
  return ledger.read((db) =>
    analyse(ledger, name, withLeaks)
      .observations.filter(({ who }) => isOfAnyone || (who.label === label && who.provenance === provenance))
      .filter(
        (one) =>
          (category ?? categoryOf(one)) === categoryOf(one) &&
          (arms?.some((arm) => arm === one.arm || arm === one.side) ?? true),
      )
      .sort((a, b) => a.event.title.localeCompare(b.event.title, 'en') || a.event.seq - b.event.seq)
      .map(({ event, arm, result, entry }) => ({
        event: event.key,
        title: event.title,
        arm,
        result,
        attempts: entry === null ? [] : (readEntry(db, entry, 'forecast', 'assessment').body.attempts ?? []),
      })),
  );
}
