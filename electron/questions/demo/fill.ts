import type { ReportProgress } from '../../../shared/contract/progress.ts';
import type { DemoRequest, DemoSummary } from '../../../shared/contract/workspace.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { makeEventKey, SIMULATED_NAMESPACE } from '../../../shared/model/event-key.ts';
import type { Quote } from '../../../shared/model/round.ts';
import { HOUR, toInstant } from '../../../shared/model/time.ts';
import { type Draft, draft, readHead } from '../../ledger/entries.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import {
  type Member,
  type PlayedEvent,
  type PlayedRound,
  playSeason,
  SIZES,
  tellRationale,
  tellSources,
} from './season.ts';

/** Each member's forecaster entry. */
type Cast = Map<Member, string>;

function quoteAround(market: string, cents: number): Quote {
  return {
    market,
    yesBid: (cents - 1) / 100,
    yesAsk: (cents + 1) / 100,
    noBid: (99 - cents) / 100,
    noAsk: (101 - cents) / 100,
  };
}

function contextOf(tx: Transaction, event: PlayedEvent, round: string, time: number): Draft {
  const publishedAt = toInstant(time - HOUR);
  const sources = tellSources(event).map(({ title, text }) => ({
    title,
    text: tx.putBlob(text, 'public'),
    publishedAt,
  }));
  return draft('context', { round, sources });
}

function roundOf(
  tx: Transaction,
  cast: Cast,
  event: PlayedEvent,
  question: string,
  { time, cents, forecasts }: PlayedRound,
): Draft[] {
  const takenAt = toInstant(time);
  const quotes = event.labels.map((market, slot) => quoteAround(market, required(cents[slot], 'price')));
  const round = draft('round', { question, takenAt, quotes });
  const context = forecasts.some(({ member }) => member.manner) ? contextOf(tx, event, round.id, time) : undefined;
  const answers = forecasts.map(({ member, probabilities }) => {
    const rationale = member.manner && tx.putBlob(tellRationale(event, probabilities, member.manner), 'public');
    return draft('forecast', {
      forecaster: required(cast.get(member), 'forecaster'),
      round: round.id,
      probabilities,
      statedAt: takenAt,
      ...(rationale && { context: context?.id, rationale, cites: [1, 2] }),
    });
  });
  return [round, ...(context ? [context] : []), ...answers];
}

/** Stores the event's texts, and returns its entries in order. */
function entriesOf(tx: Transaction, cast: Cast, event: PlayedEvent): Draft[] {
  const { id, title, category, labels, structure, close, rounds, outcomes } = event;
  const question = draft('question', {
    event: makeEventKey(SIMULATED_NAMESPACE, id),
    title,
    category,
    markets: labels.map((label) => ({ id: label, label })),
    structure,
    scheduledClose: toInstant(close),
    criteria: 'Each market resolves as the simulator draws it, from probabilities that the simulator knows.',
    resolutionSource: 'The simulator',
  });
  const entries = [question, ...rounds.flatMap((round) => roundOf(tx, cast, event, question.id, round))];
  if (!outcomes) return entries;
  const resolution = draft('resolution', {
    question: question.id,
    outcomes: labels.map((market, slot) => ({ market, result: outcomes[slot] ? 'yes' : 'no' })),
    closedAt: toInstant(close),
  });
  return [...entries, resolution];
}

/** Fills an empty workspace with simulated events. */
export function fillDemo(
  { ledger }: Dependencies,
  { seed = 1, size = 'tour' }: DemoRequest,
  report: ReportProgress,
): Promise<DemoSummary> {
  return ledger.write(
    (tx) => {
      if (readHead(tx).size > 0) {
        throw new UserError(`${ledger.directory} already holds entries. The demo fills only an empty workspace.`);
      }
      const shape = SIZES[size];
      const cast = new Map(
        shape.cast.map((member) => [member, tx.append('forecaster', { name: member.name, type: 'simulated' }).id]),
      );
      const summary = { events: 0, markets: 0, forecasters: cast.size, forecasts: 0 };
      for (const event of playSeason(shape, seed, ledger.now())) {
        tx.appendDrafts(entriesOf(tx, cast, event));
        summary.events += 1;
        summary.markets += event.labels.length;
        summary.forecasts += event.rounds.length * cast.size;
        report({ stage: 'Simulating events', done: summary.events, total: shape.events });
      }
      return summary;
    },
    { isBulk: true },
  );
}
