import type { QueueItem, QueueQuery, Today } from '../../shared/contract/today.ts';
import { isOwnQuestion } from '../../shared/model/event-key.ts';
import { toInstant } from '../../shared/model/time.ts';
import { idAt, readVersion } from '../ledger/entries.ts';
import { slotsById } from '../ledger/queries/events.ts';
import { ageOf, latestQuotes, priceAt, type Quotes } from '../ledger/queries/quotes.ts';
import { wasSeen } from '../ledger/seen.ts';
import type { Reader } from '../ledger/sql.ts';
import { isOwner } from '../ledger/teammates.ts';
import { unpackVector, valueAt } from '../ledger/vectors.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Disclosed } from '../platform/routes.ts';
import { headOf } from '../questions/events/views.ts';
import { isShaped } from '../scoring/table/load.ts';
import { listChores } from './chores.ts';
import { recentSubjects, type Subject } from './findings.ts';
import { personNamed, readPeople } from './people.ts';
import { answerOf, reasonFor } from './reasons.ts';
import { stateOf } from './views.ts';

/** More markets than this need the whole form. */
const MOST_IN_PLACE = 6;

/** All that are still open or, of a long list, those that the person has forecast. */
function marketsInPlace(
  db: Reader,
  { event, view }: Subject,
  markets: { id: string; label: string }[],
  quotes: Quotes | undefined,
): QueueItem['markets'] {
  const [slots, outcomes] = [slotsById(db, event.seq), unpackVector(event.outcomes)];
  const open = markets.flatMap(({ id, label }) => {
    const slot = slots.get(id);
    if (slot === undefined || valueAt(outcomes, slot) !== null) return [];
    const yours = view ? valueAt(view.probabilities, slot) : null;
    return { id, label, yours, price: quotes ? priceAt(quotes, slot) : null };
  });
  return [open, open.filter(({ yours }) => yours !== null)].find(({ length }) => length <= MOST_IN_PLACE) ?? [];
}

function itemOf(db: Reader, subject: Subject, now: number): QueueItem {
  const { event, view, findings } = subject;
  const head = headOf(db, event, now);
  const { markets, structure } = readVersion(db, event.version).body;
  const isInPlace = head.status === 'open' && !isShaped(event);
  // A first forecast can still be blind, with blind mode off too.
  const isKnown = isInPlace && !head.hidden && wasSeen(db, event.key);
  const quotes = subject.quotes ?? (isKnown ? latestQuotes(db, [event.seq]).get(event.seq) : undefined);
  const isToResolve = findings[0]?.kind === 'due' && isOwnQuestion(event.key);
  return {
    ...head,
    version: idAt(db, event.version),
    state: stateOf(event),
    reasons: findings.map((finding) => reasonFor(db, subject, finding, now)),
    forecastAt: toInstant(view?.forecast?.at ?? null),
    structure: structure ?? null,
    markets: isInPlace ? marketsInPlace(db, subject, markets, quotes) : [],
    priceAge: quotes ? ageOf(quotes) : null,
    answer: answerOf(db, subject),
    resolves: isToResolve ? (isShaped(event) ? 'value' : 'yes-no') : null,
  };
}

/** Whether it tells of a price or of another's forecast. */
export function disclosesAny({ kind }: Pick<QueueItem['reasons'][number], 'kind'>): boolean {
  return kind === 'moved' || kind === 'models';
}

export function readToday(deps: Dependencies, { name, limit }: QueueQuery): Disclosed<Today> {
  const now = deps.ledger.now();
  return deps.ledger.read((db) => {
    const person = personNamed(db, name);
    const subjects = recentSubjects(deps.ledger, person);
    const items = subjects.slice(0, limit).map((subject) => itemOf(db, subject, now));
    const people = readPeople(db).map((one) => one.name);
    const chores = isOwner(db) ? listChores(deps, now) : [];
    return {
      result: { at: toInstant(now), name: person.name, people, total: subjects.length, items, chores },
      events: items.filter(({ priceAge, reasons }) => priceAge || reasons.some(disclosesAny)).map(({ key }) => key),
    };
  });
}
