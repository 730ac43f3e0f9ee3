import { brier } from '../../../shared/scoring/brier.ts';
import { BINS, binOf } from '../../../shared/scoring/ece.ts';
import { payout } from '../../../shared/scoring/payout.ts';
import { BASELINES } from '../../../shared/scoring/price.ts';
import { type Answer, scoreAnswer, shapeOf } from '../../../shared/shapes/index.ts';
import { type Columns, SHAPE_SCORES, TRAITS } from './columns.ts';
import { type ScoringRound, type Settlement, wasFinal } from './load.ts';

/** What was forecast: a probability for each slot, NaN where none was given, and for a shape the answer itself. */
export interface Prediction {
  probabilities: Float64Array;
  answer?: Answer;
}

/** Every probability passes through this loop, so it makes no objects. */
function scoreMarkets(columns: Columns, at: number, round: ScoringRound, probabilities: Float64Array): void {
  const { event, yesAsks, noAsks } = round;
  const { normalized, mid, ask } = round.baselines;
  const { binCount, binStated, binObserved } = columns;
  const time = columns.time[at] ?? Number.NaN;
  const isFresh = ((columns.traits[at] ?? 0) & TRAITS.stale) === 0;
  let [scored, priced, alreadyFinal, unanswered, unpriced] = [0, 0, 0, 0, 0];
  let [errors, pairedErrors, paid, toNormalized, toMid, toAsk] = [0, 0, 0, 0, 0, 0];
  for (let slot = 0; slot < event.outcomes.length; slot++) {
    const outcome = event.outcomes[slot] ?? Number.NaN;
    if (Number.isNaN(outcome)) continue;
    const probability = probabilities[slot] ?? Number.NaN;
    if (wasFinal(event, slot, time)) {
      if (!Number.isNaN(probability)) alreadyFinal += 1;
      continue;
    }
    const price = normalized[slot] ?? Number.NaN;
    if (Number.isNaN(price)) unpriced += 1;
    if (Number.isNaN(probability)) {
      unanswered += 1;
      continue;
    }
    const error = brier(probability, outcome);
    const cell = at * BINS + binOf(probability);
    scored += 1;
    errors += error;
    binCount[cell] = (binCount[cell] ?? 0) + 1;
    binStated[cell] = (binStated[cell] ?? 0) + probability;
    binObserved[cell] = (binObserved[cell] ?? 0) + outcome;
    if (!isFresh || Number.isNaN(price)) continue;
    priced += 1;
    pairedErrors += error;
    paid += payout(probability, outcome, yesAsks[slot] ?? Number.NaN, noAsks[slot] ?? Number.NaN);
    toNormalized += error - brier(price, outcome);
    toMid += error - brier(mid[slot] ?? Number.NaN, outcome);
    toAsk += error - brier(ask[slot] ?? Number.NaN, outcome);
  }
  columns.scored[at] = scored;
  columns.priced[at] = priced;
  columns.alreadyFinal[at] = alreadyFinal;
  columns.unanswered[at] = unanswered;
  columns.unpriced[at] = unpriced;
  if (scored > 0) columns.loss[at] = errors / scored;
  if (priced === 0) return;
  columns.pairedLoss[at] = pairedErrors / priced;
  columns.payout[at] = paid / priced;
  columns.gap.set([toNormalized / priced, toMid / priced, toAsk / priced], at * BASELINES.length);
}

function scoreShape(columns: Columns, at: number, { rule, observed }: Settlement, answer: Answer): void {
  const { loss, intervals } = shapeOf(rule).measures;
  const score = scoreAnswer(rule, answer, observed);
  const cells = { ...score, holding: intervals?.countHolding(answer, observed) };
  columns.loss[at] = loss.of(score) ?? Number.NaN;
  const values = SHAPE_SCORES.map((name) => Number(cells[name] ?? Number.NaN));
  columns.shapeScores.set(values, at * SHAPE_SCORES.length);
}

/** Fills in a row's scores, which no setting changes. Its time and traits must be there already. */
export function scoreForecast(columns: Columns, at: number, round: ScoringRound, prediction: Prediction): void {
  const { settlement } = round.event;
  scoreMarkets(columns, at, round, prediction.probabilities);
  if (settlement && prediction.answer) scoreShape(columns, at, settlement, prediction.answer);
}
