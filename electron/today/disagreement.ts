import { combine } from '../../shared/scoring/combine.ts';
import { shapeOf } from '../../shared/shapes/index.ts';
import type { EventRow } from '../ledger/queries/events.ts';
import type { Reader } from '../ledger/sql.ts';
import { valueAt, vectorFromHex } from '../ledger/vectors.ts';
import { answerAt } from '../scoring/table/forecasts.ts';
import { reaches, standingOn } from './moves.ts';
import type { View } from './views.ts';

/** Of a number, models disagree once their median lies outside your central interval of this level. */
const INTERVAL = 0.8;

export interface Disagreement {
  kind: 'models';
  /** Null for a number. */
  slot: number | null;
  models: number;
  median: number;
  yours: number;
  size: number;
}

interface ModelAnswer {
  event: number;
  seq: number;
  at: number;
  probabilities: string;
}

/** A model has one voice, whatever its versions, prompts and contexts: its latest. */
const LATEST = `WITH models AS MATERIALIZED (
    SELECT v.seq, dense_rank() OVER (ORDER BY v.signer, name) AS model FROM variants v JOIN forecasters who ON who.seq = v.forecaster
    WHERE type IN ('model', 'agent', 'simulated') AND study IS NULL)
  SELECT f.event, f.seq, max(made_at) AS at, hex(probabilities) AS probabilities
  FROM json_each(?) asked CROSS JOIN forecasts f ON f.event = asked.value CROSS JOIN models ON models.seq = +f.variant
  WHERE made_at >= ? AND standing IN ('live', 'simulated') AND sample IS NULL AND NOT drifted GROUP BY f.event, model`;

/** By event: what each model has last said since this time, under the rule that stands. */
export function readModelAnswers(db: Reader, events: number[], since: number): Map<number, ModelAnswer[]> {
  return Map.groupBy(db.all<ModelAnswer>(LATEST, JSON.stringify(events), since), ({ event }) => event);
}

function onNumber(db: Reader, event: EventRow, forecast: number, answers: ModelAnswer[]): Disagreement | null {
  const { display } = shapeOf(event);
  const own = display.spread?.(answerAt(db, forecast));
  const { range } = own?.intervals.find(({ level }) => level >= INTERVAL) ?? own?.intervals.at(-1) ?? {};
  if (!own || !range) return null;
  const centres = answers.flatMap(({ seq }) => display.spread?.(answerAt(db, seq)).centre ?? []);
  const median = combine('median', centres);
  if (median >= range[0] && median <= range[1]) return null;
  return { kind: 'models', slot: null, models: centres.length, median, yours: own.centre, size: 0 };
}

/** On the market where it is widest. It is settled by coming back to the event, until a model answers again. */
export function disagreementOf(
  db: Reader,
  event: EventRow,
  view: View,
  answers: ModelAnswer[],
  points: number,
): Disagreement | null {
  if (!view.forecast || !answers.some(({ at }) => !view.isRevisited || at > view.at)) return null;
  if (event.markets === 0) return onNumber(db, event, view.forecast.seq, answers);
  const vectors = answers.map(({ probabilities }) => vectorFromHex(probabilities));
  let widest: Disagreement | null = null;
  for (const { slot, yours } of standingOn(event, view)) {
    const stated = vectors.map((vector) => valueAt(vector, slot)).filter((one) => one !== null);
    if (stated.length === 0) continue;
    const median = combine('median', stated);
    const size = Math.abs(median - yours);
    if (reaches(size, points) && size > (widest?.size ?? 0) + 1e-9)
      widest = { kind: 'models', slot, models: stated.length, median, yours, size };
  }
  return widest;
}
