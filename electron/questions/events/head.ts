import type { EventHead } from '../../../shared/contract/events.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { EventRow } from '../../ledger/queries/events.ts';
import { isHiddenAt } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import { closeOf, statusOf } from '../../ledger/standing.ts';

export function headOf(db: Reader, event: EventRow, now: number): EventHead {
  const status = statusOf(event, now);
  return {
    key: event.key,
    title: event.title,
    category: event.category,
    venue: event.collection,
    status,
    close: toInstant(closeOf(event)),
    hidden: isHiddenAt(db, event, now),
  };
}
