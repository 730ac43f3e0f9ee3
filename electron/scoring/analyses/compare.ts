import type { Comparison, ComparisonQuery, Contender, Matrix, PairScores } from '../../../shared/contract/compare.ts';
import { rowIdentity, type ScoreSettings } from '../../../shared/contract/scores.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { estimateMean, type Resample } from '../../../shared/scoring/bootstrap.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { detectableGap, eventsNeeded, holm, SIGNIFICANCE, testMean } from '../../../shared/scoring/significance.ts';
import { verdictOn } from '../../../shared/scoring/verdict.ts';
import { type EventScorer, eventScorer, scoresByEvent } from '../table/event-scores.ts';
import { resamplerOf, type Source } from '../table/kept.ts';
import { groupByEvent } from '../table/load.ts';
import { oneNamed } from '../table/naming.ts';
import { type PairedEvent, type PairedRound, pairEvents, pairRounds, type Side } from '../table/pairing.ts';
import { MARKET, marketIdentity, type Row } from '../table/rows.ts';
import { select } from '../table/select.ts';
import { largestDisagreements } from './compare-disagreements.ts';

interface Entrant {
  contender: Contender;
  side: Side;
}

function entrantsOf(rows: Row[], score: EventScorer): Entrant[] {
  const order = rowIdentity.shape.provenance.options;
  const forecasters = rows
    .filter(({ variant, answers }) => variant !== null && answers.length > 0)
    .map(({ identity, flags, answers }) => ({
      contender: { ...identity, flags: flags.counts() },
      side: answers,
      group: order.indexOf(identity.provenance),
      brier: meanOf(scoresByEvent(answers, score).map(({ brier }) => brier)),
    }))
    .sort((a, b) => a.group - b.group || a.brier - b.brier);
  return [...forecasters, { contender: { ...marketIdentity('none'), row: MARKET, flags: {} }, side: null }];
}

/** What two sides have in common. */
interface Shared extends Pick<PairScores, 'rounds' | 'probabilities' | 'contextsDiffered' | 'contextsUnknown'> {
  events: PairedEvent[];
}

function nothingShared(): Shared {
  return { events: [], rounds: 0, probabilities: 0, contextsDiffered: 0, contextsUnknown: 0 };
}

/** The rounds must be all that the two share of their events. */
function addRounds(totals: Shared, rounds: PairedRound[]): Shared {
  for (const event of pairEvents(rounds)) totals.events.push(event);
  for (const { answers, shared } of rounds) {
    totals.rounds += 1;
    totals.probabilities += shared;
    if (!answers[0] || !answers[1]) continue;
    if (answers[0].shown === null || answers[1].shown === null) totals.contextsUnknown += 1;
    else if (answers[0].shown !== answers[1].shown) totals.contextsDiffered += 1;
  }
  return totals;
}

function scorePair(
  entrants: [Entrant, Entrant],
  { events, rounds, probabilities, ...contexts }: Shared,
  resample: Resample,
): PairScores {
  const gap = estimateMean(events, resample);
  const verdict = gap ? verdictOn(gap) : 'tooFew';
  // So few events say too little about the spread to test with, or to plan by.
  const test = verdict === 'tooFew' ? null : testMean(events);
  const provenances = entrants.filter(({ side }) => side !== null).map(({ contender }) => contender.provenance);
  return {
    events: events.length,
    rounds,
    probabilities,
    briers: gap && [meanOf(events.map(({ first }) => first)), meanOf(events.map(({ second }) => second))],
    gap: gap?.mean ?? null,
    interval: gap?.interval ?? null,
    verdict,
    pValue: test?.pValue ?? null,
    eventsNeeded: gap && test && verdict === 'unclear' ? eventsNeeded(gap.mean, test.standardError, gap.events) : null,
    detectableGap: test && detectableGap(test.standardError),
    ...contexts,
    mixedProvenance: new Set(provenances).size > 1,
  };
}

function namesOf({ contender: { row, label, provenance, forecaster }, side }: Entrant): string[] {
  if (side === null) return [MARKET, ...rowIdentity.shape.provenance.options.map((one) => `${MARKET}/${one}`), MARKET];
  return [row, `${label}@${provenance}`, label, `${forecaster}@${provenance}`, forecaster];
}

export function comparePair(db: Source, query: ComparisonQuery): Comparison {
  const { settings } = query;
  const { rows, excluded } = select(db, settings);
  const entrants = entrantsOf(rows, eventScorer(db, settings.baseline));
  const find = (name: string): Entrant => oneNamed(name, entrants, namesOf, 'has no scored forecasts here');
  const [first, second] = [find(query.first), find(query.second)];
  if (first === second) throw new UserError(`Both sides are ${first.contender.label}. Name two different ones.`);
  const rounds = pairRounds(first.side, second.side);
  const unshared = ({ side }: Entrant): number => (side ? side.length - rounds.length : 0);
  return {
    settings,
    first: first.contender,
    second: second.contender,
    ...scorePair([first, second], addRounds(nothingShared(), rounds), resamplerOf(db, settings.seed)),
    unshared: [unshared(first), unshared(second)],
    disagreements: largestDisagreements(db, rounds),
    excluded,
  };
}

const EVENTS_AT_ONCE = 16;

/** Goes through every pair a few events at a time, since fetching their vectors from memory is most of the work. */
function shareAll(db: Source, entrants: Entrant[]): { first: Entrant; second: Entrant; shared: Shared }[] {
  const events = new Set(entrants.flatMap(({ side }) => groupByEvent(side ?? []).map(([event]) => event)));
  const inOrder = [...events].sort((a, b) => (a.row.key < b.row.key ? -1 : 1));
  const stretches = new Map(inOrder.map((event, at) => [event, Math.floor(at / EVENTS_AT_ONCE)]));
  const split = entrants.map((entrant) => ({
    entrant,
    parts: entrant.side && Map.groupBy(entrant.side, ({ round }) => stretches.get(round.event)),
  }));
  const pairs = split.flatMap((first, at) =>
    split.slice(at + 1).map((second) => ({ first, second, shared: nothingShared() })),
  );
  const total = Math.ceil(events.size / EVENTS_AT_ONCE);
  for (let done = 0; done < total; done++) {
    db.report?.({ stage: 'Pairing rounds', done, total });
    const sideOf = ({ parts }: (typeof split)[number]): Side => parts && (parts.get(done) ?? []);
    for (const { first, second, shared } of pairs) addRounds(shared, pairRounds(sideOf(first), sideOf(second)));
  }
  return pairs.map(({ first, second, shared }) => ({ first: first.entrant, second: second.entrant, shared }));
}

/** Holm's correction runs over the pairs that have enough events for a verdict. */
export function compareAll(db: Source, settings: ScoreSettings): Matrix {
  const { rows, excluded } = select(db, settings);
  const entrants = entrantsOf(rows, eventScorer(db, settings.baseline));
  const resample = resamplerOf(db, settings.seed);
  const pairs = shareAll(db, entrants)
    .filter(({ shared }) => shared.events.length > 0)
    .map(({ first, second, shared }, done, { length: total }) => {
      db.report?.({ stage: 'Resampling', done, total });
      return {
        first: first.contender.row,
        second: second.contender.row,
        ...scorePair([first, second], shared, resample),
      };
    });
  const adjusted = holm(pairs.flatMap(({ pValue }) => pValue ?? [])).values();
  return {
    settings,
    contenders: entrants.map(({ contender }) => contender),
    pairs: pairs.map((pair) => {
      const holmPValue = pair.pValue === null ? null : (adjusted.next().value ?? null);
      const stands = holmPValue === null || holmPValue < SIGNIFICANCE;
      return { ...pair, holmPValue, holmVerdict: stands ? pair.verdict : 'unclear' };
    }),
    excluded,
  };
}
