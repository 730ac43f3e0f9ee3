import type { Analysed, SkillRow } from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { required } from '../../../shared/model/errors.ts';
import { type Resample, resampler } from '../../../shared/scoring/bootstrap.ts';
import { adjustForDifficulty, type SharedEvent } from '../../../shared/scoring/difficulty.ts';
import {
  estimateMean,
  intervalOf,
  NOT_NEGATIVE,
  ratioOf,
  totalsByCluster,
  UNIT,
} from '../../../shared/scoring/estimate.ts';
import { logScore } from '../../../shared/scoring/log-score.ts';
import type { Baseline } from '../../../shared/scoring/price.ts';
import { ranksOf } from '../../../shared/scoring/rank.ts';
import { skill } from '../../../shared/scoring/skill.ts';
import { brierIn, meansByEvent } from '../table/means.ts';
import { meanLosses, pairEvents, pairWithMarket } from '../table/pairing.ts';
import type { Row } from '../table/rows.ts';
import type { ScoredEvent, Source } from '../table/table.ts';
import type { ForecastVector } from '../table/vectors.ts';
import { measureRows, selectRows } from './analyse.ts';
import { countStated, estimateOver, type Score, weighEvents } from './stated.ts';

const ownLogScore: Score = ({ probability, outcome }) => logScore(probability, outcome);

function logScoresOf(vectors: ForecastVector[]): Pick<SkillRow, 'logScore' | 'certainMisses' | 'logScoreOfRest'> {
  const rest = weighEvents(vectors, ({ probability, outcome }) => probability !== 1 - outcome);
  const certainMisses = countStated(weighEvents(vectors)) - countStated(rest);
  const estimate = estimateOver(rest, ownLogScore, NOT_NEGATIVE);
  return certainMisses === 0
    ? { logScore: estimate, certainMisses, logScoreOfRest: null }
    : { logScore: null, certainMisses, logScoreOfRest: estimate?.mean ?? null };
}

function skillOf({ forecasts }: Row, baseline: Baseline): SkillRow['skill'] {
  const events = pairEvents(pairWithMarket(forecasts, baseline));
  const mean = skill(...meanLosses(events));
  if (mean === null) return null;
  const totalsOf = totalsByCluster(events);
  const [own, market] = [totalsOf(({ first }) => first), totalsOf(({ second }) => second)];
  const ratio = intervalOf(ratioOf(own, market), NOT_NEGATIVE);
  return { mean, interval: ratio && [1 - ratio[1], 1 - ratio[0]], events: events.length };
}

/** The market stays out of the fit: through it, forecasts made on stale prices would be compared with those prices. */
function adjustRows(rows: Row[], resample: Resample): [string, SkillRow['adjusted']][] {
  const byEvent = new Map<ScoredEvent, SharedEvent>();
  for (const { identity, forecasts } of rows.filter(({ variant }) => variant)) {
    for (const { event, cluster, value } of meansByEvent(forecasts, brierIn)) {
      const shared = byEvent.get(event) ?? { cluster, scores: new Map<string, number>() };
      shared.scores.set(identity.row, value);
      byEvent.set(event, shared);
    }
  }
  const events = [...byEvent.values()];
  const fits = [...adjustForDifficulty(events, resample)].map(([row, fit]) => {
    const sharedEvents = events.filter(({ scores }) => scores.size > 1 && scores.has(row)).length;
    return { row, ...fit, sharedEvents };
  });
  const ranks = ranksOf(fits, ({ score, sharedEvents, pool }) => ({ loss: score, events: sharedEvents, field: pool }));
  return fits.map(({ row, ...fit }, at) => [row, { ...fit, rank: ranks[at] ?? null }]);
}

/** Log score, skill against the market, and Brier adjusted for which events each forecaster answered. */
export function analyseSkill(db: Source, { settings }: { settings: ScoreSettings }): Analysed<SkillRow> {
  const selection = selectRows(db, settings);
  const provenances = Map.groupBy(selection.rows, ({ identity }) => identity.provenance);
  const adjusted = new Map(provenances.values().flatMap((rows) => adjustRows(rows, resampler(settings.seed))));
  return measureRows(db, selection, (row, readVectors) => ({
    brier: required(estimateMean(meansByEvent(row.forecasts, brierIn), UNIT), 'Brier'),
    ...logScoresOf(readVectors()),
    skill: row.variant && skillOf(row, settings.baseline),
    adjusted: adjusted.get(row.identity.row) ?? null,
  }));
}
