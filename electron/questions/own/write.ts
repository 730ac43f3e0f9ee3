import { hash } from 'node:crypto';
import type { NewQuestion, OwnQuestion, QuestionAmendment } from '../../../shared/contract/questions.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { makeEventKey, OWN_NAMESPACE } from '../../../shared/model/event-key.ts';
import { type EventTerms, eventTerms } from '../../../shared/model/question.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import { readVersion } from '../../ledger/entries.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { findEvent, getEvent } from '../../ledger/queries/events.ts';
import { amendEvent } from '../events/amend.ts';
import { recordForecast } from '../events/forecast.ts';
import { localTime, readDeadline } from './dates.ts';
import { findOwnQuestion, viewQuestion } from './store.ts';

export const ONLY_MARKET = 'yes';
const AUTHOR = 'The person who wrote the question';
const ID_DIGITS = 12;

function dueBy(by: string, { at }: Stamp, timeZone?: string): string {
  return toInstant(readDeadline(by, localTime(toMillis(at), timeZone)).toMillis());
}

function shapeFor({ kind, unit, probability }: NewQuestion): Pick<EventTerms, 'markets' | 'rule'> {
  if (unit && kind !== 'number') throw new UserError('Only a question about a number has a unit.');
  if (kind === 'yes-no') return { markets: [{ id: ONLY_MARKET, label: 'Yes' }] };
  if (probability !== undefined) throw new UserError(`A ${kind} is forecast with quantiles, and not a probability.`);
  return { markets: [], rule: { shape: 'number', ...(kind === 'date' ? { isDate: true } : unit ? { unit } : {}) } };
}

function oneLine(title: string): string {
  return title.replace(/\s+/g, ' ');
}

/** The question and its first forecast are recorded together, or neither is. */
export function addQuestion(ledger: Ledger, asked: NewQuestion): Promise<OwnQuestion> {
  const { name, probability, timeZone } = asked;
  const stamp = ledger.stamp();
  const written = { ...stamp, nonce: asked.nonce ?? stamp.nonce };
  // With the name, so that nobody reaches another's question by its nonce.
  const author = ledger.db.teammate?.name ?? '';
  const event = makeEventKey(
    OWN_NAMESPACE,
    hash('sha256', written.author + written.nonce + author).slice(0, ID_DIGITS),
  );
  const terms: EventTerms = {
    event,
    title: oneLine(asked.title),
    criteria: asked.details || undefined,
    resolutionSource: author ? `The owner of the workspace in which ${author} wrote the question` : AUTHOR,
    ...shapeFor(asked),
    scheduledClose: dueBy(asked.by, written, timeZone),
    policy: asked.isPrivate ? { private: true } : undefined,
  };
  return ledger.write((tx) => {
    if (!findEvent(tx, event)) {
      const question = tx.append('question', { ...terms, written }).id;
      if (author) tx.run('INSERT INTO teammates_questions VALUES (?, ?)', event, author);
      tx.append('round', { question, takenAt: written.at, quotes: [], written });
      if (probability !== undefined) {
        const probabilities = [{ market: ONLY_MARKET, probability }];
        recordForecast(tx, { name, type: 'person' }, { event, probabilities }, written);
      }
    }
    return viewQuestion(tx, getEvent(tx, event), ledger.now(), timeZone);
  });
}

export function amendQuestion(ledger: Ledger, change: QuestionAmendment): Promise<OwnQuestion> {
  const { title, details, by, isPrivate, timeZone } = change;
  const written = ledger.stamp();
  return ledger.write((tx) => {
    const event = findOwnQuestion(tx, change.event);
    if (by !== undefined && event.settledAt !== null)
      throw new UserError(`"${event.title}" is resolved, so its date stays as it was.`);
    const before = eventTerms.strip().parse(readVersion(tx, event.version).body);
    const terms: EventTerms = {
      ...before,
      ...(title !== undefined && { title: oneLine(title) }),
      ...(details !== undefined && { criteria: details || undefined }),
      ...(by !== undefined && { scheduledClose: dueBy(by, written, timeZone) }),
      ...(isPrivate !== undefined && { policy: isPrivate ? { private: true } : undefined }),
    };
    if (canonicalJson(terms) !== canonicalJson(before)) amendEvent(tx, event, terms, written);
    return viewQuestion(tx, getEvent(tx, event.seq), ledger.now(), timeZone);
  });
}
