import { required } from '../../shared/model/errors.ts';
import { makeEventKey, SIMULATED_NAMESPACE, SIMULATOR } from '../../shared/model/event-key.ts';
import { formatPercent } from '../../shared/model/format.ts';
import type { EventTerms } from '../../shared/model/question.ts';
import type { Quote } from '../../shared/model/round.ts';
import { HOUR, toInstant } from '../../shared/model/time.ts';
import { type Draft, draft } from '../ledger/entries.ts';
import type { Transaction } from '../ledger/ledger.ts';
import type { PlayedEvent, PlayedRound } from './season.ts';

export type Question = Omit<PlayedEvent, 'rounds' | 'outcomes'>;

export function termsOf({ id, title, category, labels, structure, close, criteria }: Question): EventTerms {
  return {
    event: makeEventKey(SIMULATED_NAMESPACE, id),
    title,
    category,
    markets: labels.map((label) => ({ id: label, label })),
    structure,
    scheduledClose: toInstant(close),
    criteria: criteria ?? 'Each market resolves as the simulator draws it, from probabilities that it knows.',
    resolutionSource: SIMULATOR,
  };
}

function quoteAround(market: string, cents: number): Quote {
  return {
    market,
    yesBid: (cents - 1) / 100,
    yesAsk: (cents + 1) / 100,
    noBid: (99 - cents) / 100,
    noAsk: (101 - cents) / 100,
  };
}

/** `question` is the id of the event's version. */
export function roundOf({ labels }: Question, question: string, { time, cents }: PlayedRound): Draft<'round'> {
  const quotes = labels.map((market, slot) => quoteAround(market, required(cents[slot], 'price')));
  return draft('round', { question, takenAt: toInstant(time), quotes });
}

export function sourcesOn({ title }: Question): Record<'record' | 'news', { title: string; text: string }> {
  return {
    record: {
      title: 'Simulated Gazette: the record so far',
      text: `A made-up review of past cases like “${title}”.`,
    },
    news: {
      title: 'Simulated Wire: the latest signs',
      text: `A made-up report of this week's news on “${title}”.`,
    },
  };
}

export function rationaleOn({ labels }: Question, beliefs: number[], manner: string): string {
  const highest = Math.max(...beliefs);
  const favourite = labels[beliefs.indexOf(highest)];
  return `I put **${favourite}** at ${formatPercent(highest)}, starting from the record [1] and moving with the latest signs [2].\n\nThis forecaster is simulated. ${manner}`;
}

/** Stores the round's texts, and returns its entries in order. */
export function roundEntries(tx: Transaction, event: Question, question: string, played: PlayedRound): Draft[] {
  const round = roundOf(event, question, played);
  const publishedAt = toInstant(played.time - HOUR);
  const sources = played.forecasts.some(({ member }) => member.manner)
    ? Object.values(sourcesOn(event)).map(({ title, text }) => ({
        title,
        text: tx.putBlob(text, 'public'),
        publishedAt,
      }))
    : undefined;
  const context = sources && draft('context', { round: round.id, sources });
  const answers = played.forecasts.map(({ member, probabilities }) => {
    const rationale = member.manner && tx.putBlob(rationaleOn(event, probabilities, member.manner), 'public');
    return draft('forecast', {
      forecaster: member.entry.id,
      round: round.id,
      probabilities,
      statedAt: round.body.takenAt,
      ...(rationale && { context: context?.id, rationale, cites: [1, 2] }),
    });
  });
  return [round, ...(context ? [context] : []), ...answers];
}

export function resolutionOf({ labels, close }: Question, question: string, outcomes: boolean[]): Draft {
  return draft('resolution', {
    question,
    outcomes: labels.map((market, slot) => ({ market, result: outcomes[slot] ? 'yes' : 'no' })),
    closedAt: toInstant(close),
  });
}

/** Records a whole event, from its question to its outcome. */
export function recordEvent(tx: Transaction, event: PlayedEvent): void {
  const question = draft('question', termsOf(event));
  const rounds = event.rounds.flatMap((round) => roundEntries(tx, event, question.id, round));
  tx.appendDrafts([question, ...rounds, resolutionOf(event, question.id, event.outcomes)]);
}
