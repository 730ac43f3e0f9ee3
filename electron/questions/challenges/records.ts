import {
  NOT_ADVICE,
  type RecordQuery,
  type RecordResults,
  type TrackRecord,
  type TrackRecords,
} from '../../../shared/contract/challenges.ts';
import { required } from '../../../shared/model/errors.ts';
import { DEFAULT_SEED, estimateMean, resampler } from '../../../shared/scoring/bootstrap.ts';
import { type EventBins, reliability, wilsonInterval } from '../../../shared/scoring/calibration.ts';
import { addToBins, ece, emptyBins, poolBins } from '../../../shared/scoring/ece.ts';
import { MIN_EVENTS, SAME_SCORE } from '../../../shared/scoring/verdict.ts';
import type { Shape } from '../../../shared/shapes/index.ts';
import { shape as shapes } from '../../../shared/shapes/index.ts';
import { stateAnswer } from '../../../shared/shapes/markets.ts';
import { distribution, INTERVALS, isInside } from '../../../shared/shapes/number/distribution.ts';
import type { AnswerScore } from '../../../shared/shapes/shape.ts';
import { readEntry, recordedAtOf } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import { entrantAt } from './store.ts';
import { type Result, type Tally, tallies } from './tally.ts';

type Unranked = Omit<TrackRecord, 'rank'>;

/** Settled challenges of its own workspace that it never answered, though it had joined before their deadline. */
function countSkipped(db: Reader, forecaster: number, shape: Shape): number {
  const sql = `SELECT resolution FROM events e LEFT JOIN origins USING (seq), head
    WHERE shape = ? AND resolution IS NOT NULL AND scheduled_close > ?
      AND coalesce(signer, author) = (SELECT signer FROM forecasters WHERE seq = ?)
      AND NOT EXISTS (SELECT 1 FROM forecasts f JOIN variants v ON v.seq = f.variant
        WHERE event = e.seq AND forecaster = ? AND study IS NULL)`;
  return db
    .all<{ resolution: number }>(sql, shape, recordedAtOf(db, forecaster), forecaster, forecaster)
    .filter(({ resolution }) => !readEntry(db, resolution, 'resolution').body.cancelled).length;
}

function binsOf({ cluster, rule, answer, settlement }: Result): EventBins {
  const bins = emptyBins();
  for (const [index, probability] of stateAnswer(rule, answer).probabilities.entries())
    addToBins(bins, probability, Number(settlement.outcomes[index]?.result === 'yes'));
  return { cluster, bins };
}

function coverageOf(results: Result[]): TrackRecord['coverage'] {
  return INTERVALS.map((interval) => {
    const inside = results.filter(({ answer, settlement }) =>
      isInside(distribution.parse(answer), Number(settlement.value), interval),
    ).length;
    return {
      level: interval.level,
      inside,
      share: inside / results.length,
      band: wilsonInterval(inside, results.length),
    };
  });
}

function recordOf(db: Reader, forecaster: number, shape: Shape, { results, ...counts }: Tally): Unranked {
  const resample = resampler(DEFAULT_SEED);
  const estimate = (name: Exclude<keyof AnswerScore, 'correct'>): TrackRecord['points'] => {
    const scores = results.flatMap(({ cluster, score: { [name]: value } }) =>
      value === null ? [] : { cluster, value },
    );
    const found = estimateMean(scores, resample);
    return found && { mean: found.mean, interval: found.interval, challenges: scores.length };
  };
  const settled = results.length;
  const hasCalls = shape !== 'number' && settled > 0;
  const correct = results.filter(({ score }) => score.correct).length;
  const bins = hasCalls ? results.map(binsOf) : [];
  return {
    ...counts,
    forecaster: entrantAt(db, forecaster),
    shape,
    provisional: settled < MIN_EVENTS,
    settled,
    settledByHand: results.filter(({ settlement }) => settlement.by === 'person').length,
    skipped: countSkipped(db, forecaster, shape),
    correct: hasCalls ? correct : null,
    accuracy: hasCalls ? correct / settled : null,
    accuracyInterval: hasCalls ? wilsonInterval(correct, settled) : null,
    points: estimate('points'),
    brier: estimate('brier'),
    rankedProbability: estimate('rankedProbability'),
    scaledCrps: estimate('scaledCrps'),
    ece: hasCalls ? ece(poolBins(bins.map((event) => event.bins))) : null,
    calibration: reliability(bins, resample),
    coverage: shape === 'number' && settled > 0 ? coverageOf(results) : [],
  };
}

/** What a shape is ranked on, with lower better. */
function lossOf({ shape, points, scaledCrps, brier }: Unranked): number {
  const loss = shape === 'direction' ? points && -points.mean : (shape === 'number' ? scaledCrps : brier)?.mean;
  return loss ?? Number.MAX_VALUE;
}

function ranked(records: Unranked[]): TrackRecord[] {
  const rivals = records.filter(({ provisional }) => !provisional).map(lossOf);
  return records
    .toSorted((a, b) => Number(a.provisional) - Number(b.provisional) || lossOf(a) - lossOf(b))
    .map((record) => ({
      ...record,
      rank: record.provisional ? null : 1 + rivals.filter((loss) => loss < lossOf(record) - SAME_SCORE).length,
    }));
}

/** One for each forecaster version and shape. Only settled answers reach a number, so anyone may read them. */
export function readTrackRecords(ledger: Ledger): TrackRecords {
  const records = ledger.read((db) =>
    shapes.options.flatMap((shape) =>
      ranked([...tallies(db, shape)].map(([forecaster, tally]) => recordOf(db, forecaster, shape, tally))),
    ),
  );
  return { notice: NOT_ADVICE, records };
}

/** The settled answers behind a track record, or behind one bin of its reliability diagram, latest first. */
export function readResults(ledger: Ledger, { forecaster, shape, bin }: RecordQuery): RecordResults {
  const { seq } = readEntry(ledger.db, forecaster, 'forecaster');
  const results = ledger.read((db) => tallies(db, shape, seq).get(seq)?.results ?? []);
  return results
    .filter((result) => bin === undefined || binsOf(result).bins.counts[bin])
    .map(({ challenge, title, answer, settlement, score }) => ({
      challenge,
      title,
      answer,
      result: required(settlement.outcome ?? settlement.value, 'result'),
      score,
    }))
    .reverse();
}
