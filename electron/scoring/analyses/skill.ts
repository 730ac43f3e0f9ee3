import type { Analysed, SkillRow } from '../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { columnOf, inClusters, type Resample, ratioInterval } from '../../../shared/scoring/bootstrap.ts';
import { adjustForDifficulty, type SharedEvent } from '../../../shared/scoring/difficulty.ts';
import { logScore } from '../../../shared/scoring/log-score.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { skill } from '../../../shared/scoring/skill.ts';
import { MIN_EVENTS, SAME_SCORE } from '../../../shared/scoring/verdict.ts';
import { type EventScorer, eventScorer } from '../table/event-scores.ts';
import { resamplerOf, type Source } from '../table/kept.ts';
import { groupByEvent, type ScoringEvent } from '../table/load.ts';
import { pairEvents, pairRounds } from '../table/pairing.ts';
import type { Answer, Row } from '../table/rows.ts';
import { isMarket, measureRows, selectRows } from './analyse.ts';
import { countStated, estimateBrier, estimateOver, type Score, weighEvents } from './stated.ts';

const ownLogScore: Score = ({ probability, outcome }) => logScore(probability, outcome);

function logScoresOf(
  answers: Answer[],
  resample: Resample,
): Pick<SkillRow, 'logScore' | 'certainMisses' | 'logScoreOfRest'> {
  const rest = weighEvents(answers, ({ probability, outcome }) => probability !== 1 - outcome);
  const certainMisses = countStated(weighEvents(answers)) - countStated(rest);
  const estimate = estimateOver(rest, ownLogScore, resample);
  return certainMisses === 0
    ? { logScore: estimate, certainMisses, logScoreOfRest: null }
    : { logScore: null, certainMisses, logScoreOfRest: estimate?.mean ?? null };
}

function skillOf(answers: Answer[], resample: Resample): SkillRow['skill'] {
  const events = pairEvents(pairRounds(answers, null));
  const mean = skill(meanOf(events.map(({ first }) => first)), meanOf(events.map(({ second }) => second)));
  if (mean === null) return null;
  const clusters = inClusters(events);
  const totals = (side: 'first' | 'second'): Float64Array => columnOf(clusters, (event) => event[side]);
  const [low, high] = ratioInterval(totals('first'), totals('second'), resample);
  return { mean, interval: clusters.length < 2 ? null : [1 - high, 1 - low], events: events.length };
}

/** The market stays out of the fit: through it, forecasts made on stale prices would be compared with those prices. */
function adjustRows(rows: Row[], scorer: EventScorer, resample: Resample): [string, SkillRow['adjusted']][] {
  const byEvent = new Map<ScoringEvent, SharedEvent>();
  for (const { identity, answers } of rows.filter((row) => !isMarket(row))) {
    for (const [event, own] of groupByEvent(answers)) {
      const shared = byEvent.get(event) ?? { cluster: event.cluster, scores: new Map<string, number>() };
      shared.scores.set(identity.row, scorer(own).brier);
      byEvent.set(event, shared);
    }
  }
  const events = [...byEvent.values()];
  const fits = [...adjustForDifficulty(events, resample)].map(([row, fit]) => {
    const sharedEvents = events.filter(({ scores }) => scores.size > 1 && scores.has(row)).length;
    return { row, ...fit, sharedEvents };
  });
  const ranked = fits.filter(({ sharedEvents }) => sharedEvents >= MIN_EVENTS);
  return fits.map(({ row, ...fit }) => {
    const ahead = ranked.filter(({ pool, score }) => pool === fit.pool && score < fit.score - SAME_SCORE);
    return [row, { ...fit, rank: fit.sharedEvents >= MIN_EVENTS ? ahead.length + 1 : null }];
  });
}

/** Log score, skill against the market, and Brier adjusted for which events each forecaster answered. */
export function analyseSkill(db: Source, { settings }: { settings: ScoreSettings }): Analysed<SkillRow> {
  const selection = selectRows(db, settings);
  const scorer = eventScorer(db, settings.baseline);
  const provenances = Map.groupBy(selection.rows, ({ identity }) => identity.provenance);
  const adjusted = new Map(
    provenances.values().flatMap((rows) => adjustRows(rows, scorer, resamplerOf(db, settings.seed))),
  );
  return measureRows(db, selection, (row, resample) => ({
    brier: estimateBrier(row.answers, scorer, resample),
    ...logScoresOf(row.answers, resample),
    skill: isMarket(row) ? null : skillOf(row.answers, resample),
    adjusted: adjusted.get(row.identity.row) ?? null,
  }));
}
