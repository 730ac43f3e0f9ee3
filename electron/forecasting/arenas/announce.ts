import { required } from '../../../shared/model/errors.ts';
import { resultInWords } from '../../../shared/presentation/event-words.ts';
import { readEntry, readVersion } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { EVENT_COLUMNS, type EventRow } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';

export type Notify = (notice: { title: string; body: string; event?: string }) => void;

function resultOf(db: Reader, event: EventRow): string {
  const { outcomes } = readEntry(db, required(event.resolution, 'resolution'), 'resolution').body;
  const { markets } = readVersion(db, event.version).body;
  const results = new Map(outcomes.map(({ market, result }) => [market, result]));
  return `${resultInWords(markets.map(({ id, label }) => ({ label, result: results.get(id) ?? null })))}.`;
}

interface News extends EventRow {
  isKnown: number;
  wasSettled: number;
}

const NEWS = `SELECT ${EVENT_COLUMNS}, announced.event IS NOT NULL AS isKnown, told IS NOT NULL AS wasSettled
  FROM tracked JOIN events ON key = tracked.event LEFT JOIN announced ON announced.event = key
  WHERE announced.event IS NULL OR (settled_at IS NOT NULL AND told IS NOT outcomes)`;

/**
 * Tells the user once of each result that has come or changed, whichever process or sync recorded it.
 * An event that had resolved when it was first seen here is no news.
 */
export async function announceResults(ledger: Ledger, notify: Notify): Promise<void> {
  if (!ledger.db.get(NEWS)) return;
  const news = await ledger.write((tx) => {
    const events = tx.all<News>(NEWS);
    for (const { key, settledAt, outcomes } of events) {
      tx.run('INSERT OR REPLACE INTO announced VALUES (?, ?)', key, settledAt === null ? null : outcomes);
    }
    return events.filter(({ isKnown }) => isKnown);
  });
  for (const event of news) {
    const title = `${event.wasSettled ? 'Result overturned' : 'Resolved'}: ${event.title}`;
    notify({ title, body: resultOf(ledger.db, event), event: event.key });
  }
}
