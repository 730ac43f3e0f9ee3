import { emptyVector } from '../../ledger/vectors.ts';
import { type Candidate, leadOf, wasFinal } from './candidates.ts';
import type { ScoringRound } from './load.ts';
import type { Answer, Row, Rows } from './rows.ts';

/** Whether every market has a probability and an outcome, and was still open. Most answers are so, and need no search. */
function isAllScorable({ round, statement, time }: Candidate): boolean {
  const { event } = round;
  const isWhole = statement ? statement.isWhole : round.unpriced === 0 && round.prices.length === event.outcomes.length;
  return isWhole && event.isAllScored && (time === null || time < event.firstFinalAt);
}

/** Blanks each market that cannot be scored, and counts why. Null if none can be. */
function scorablePart({ row, round, statement, time }: Candidate): Float64Array | null {
  const { event, prices } = round;
  const { outcomes } = event;
  const stated = statement?.probabilities ?? prices;
  // A vector is copied only if something in it must change.
  let probabilities =
    stated.length === outcomes.length ? stated : emptyVector(outcomes.length, stated.subarray(0, outcomes.length));
  const counts = { scored: 0, alreadyFinal: 0, unanswered: 0, unpriced: 0 };
  for (let slot = 0; slot < outcomes.length; slot++) {
    const isStated = !Number.isNaN(probabilities[slot]);
    const isScored = !Number.isNaN(outcomes[slot]);
    if (isScored && !wasFinal(event, slot, time)) {
      if (Number.isNaN(prices[slot])) counts.unpriced += 1;
      if (isStated) counts.scored += 1;
      else if (statement) counts.unanswered += 1;
    } else if (isStated) {
      if (isScored) counts.alreadyFinal += 1;
      if (probabilities === stated) probabilities = stated.slice();
      probabilities[slot] = Number.NaN;
    }
  }
  const key = statement?.key ?? round.seq;
  row.excluded.add('void', event.row.seq, event.voids);
  row.excluded.add('unpriced', round.seq, counts.unpriced);
  row.excluded.add('alreadyFinal', key, counts.alreadyFinal);
  row.excluded.add('unanswered', key, counts.unanswered);
  return counts.scored === 0 ? null : probabilities;
}

function wholeOf({ row, round, statement }: Candidate): Float64Array {
  row.excluded.add('unpriced', round.seq, round.unpriced);
  return statement?.probabilities ?? round.prices;
}

/** Adds what can be scored to the row's answers, and counts the rest. Returns whether anything could. */
function admit(candidate: Candidate, answers: Map<Row, Answer[]>): boolean {
  const probabilities = isAllScorable(candidate) ? wholeOf(candidate) : scorablePart(candidate);
  if (!probabilities) return false;
  const { row, round, statement, time } = candidate;
  const key = statement?.key ?? round.seq;
  const isStale = statement?.isStale ?? false;
  const lead = leadOf(round.event, time);
  if (isStale && round.hasPrices) row.excluded.add('stalePrice', key);
  if (lead === null) row.flags.add('unknownLead', key);
  if (statement) for (const flag of statement.flags) row.flags.add(flag, key);
  const forecast = statement?.forecast ?? null;
  const answer = { round, forecast, probabilities, lead, isComparable: !isStale, shown: statement?.shown ?? null };
  const earlier = answers.get(row);
  if (earlier) earlier.push(answer);
  else answers.set(row, [answer]);
  return true;
}

/** Each row's answers on one event. The market has a row for each provenance, over the rounds answered under it. */
export function admitAll(rows: Rows, candidates: Candidate[]): Map<Row, Answer[]> {
  const answers = new Map<Row, Answer[]>();
  const marketRows = new Map<ScoringRound, Row['identity']['provenance'][]>();
  for (const candidate of candidates) {
    const { round, row } = candidate;
    if (!admit(candidate, answers) || !round.hasPrices) continue;
    const { provenance } = row.identity;
    const earlier = marketRows.get(round);
    if (!earlier) marketRows.set(round, [provenance]);
    else if (!earlier.includes(provenance)) earlier.push(provenance);
  }
  for (const [round, provenances] of marketRows) {
    for (const provenance of provenances) {
      if (provenance === 'none') continue;
      admit({ row: rows.of(null, provenance), round, statement: null, time: round.takenAt }, answers);
    }
  }
  return answers;
}
