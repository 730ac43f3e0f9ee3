import { createHmac } from 'node:crypto';
import manifest from '../../../package.json' with { type: 'json' };
import type { SiteSettings } from '../../../shared/contract/site.ts';
import { countArrivedTexts } from '../../ledger/blobs.ts';
import { readHead, readRoot } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { signBytes } from '../../ledger/signing.ts';
import type { Reader } from '../../ledger/sql.ts';
import { SCORING_VERSION } from '../../scoring/table/table.ts';
import type { TextPlan } from '../bundles/exporting/withhold.ts';
import { REPORT_VERSION } from '../report/page.ts';
import type { PublicContents } from './contents.ts';

/**
 * Joins a file's own version to what every file rests on. The folder's record is as public as the site, so it is keyed by a
 * signature that is never shown, and no guess can be tested against it.
 */
export function versioner(ledger: Ledger, { arena, title, include }: SiteSettings): (own: string) => string {
  // A merge can bring a text that an earlier one withheld, with no entry on its event.
  const arrived = countArrivedTexts(ledger.db);
  const common = [manifest.version, REPORT_VERSION, SCORING_VERSION, arena, title, include.toSorted(), arrived];
  const key = signBytes(ledger, Buffer.from(`Reckoner site files\n${JSON.stringify(common)}`));
  return (own) => createHmac('sha256', key).update(own).digest('base64url').slice(0, 22);
}

export function bundleVersion(db: Reader, { events, seals }: PublicContents): string {
  return `${readRoot(db, readHead(db).size)} ${events.flatMap(({ seq }) => (seals.has(seq) ? [] : seq)).join()}`;
}

/** The last two are for a call, whose round may be a frozen question. No page shows a text of an entry that has no event. */
const EVENT_OF = `SELECT value AS seq, coalesce(
    (SELECT event FROM forecasts WHERE seq = value),
    (SELECT event FROM resolutions WHERE seq = value),
    (SELECT event FROM versions WHERE seq = value),
    (SELECT event FROM entries named JOIN round_entries USING (seq) JOIN rounds ON rounds.seq = round
      WHERE named.id = entries.body ->> 'round'),
    (SELECT event FROM entries named JOIN versions USING (seq) WHERE named.id = entries.body ->> 'round')) AS event
  FROM json_each(?) CROSS JOIN entries ON entries.seq = value`;

/**
 * A source, note or address that is recorded later, on any event, takes an older text that quotes it off its page. `quoting`
 * has the entry of each such text, and this gives for an event those that bear on its page.
 */
export function quotingByEvent(db: Reader, { quoting, inline }: TextPlan): (event: number) => string {
  const rows = db.all<{ seq: number; event: number | null }>(EVENT_OF, JSON.stringify(quoting));
  const byEvent = Map.groupBy(rows, ({ event }) => event);
  // A text inside an entry is known only by its words, and so stays out of every event that has them.
  const words = new Set(inline.map(({ text }) => text)).size;
  return (event) => [words, ...(byEvent.get(event) ?? []).map(({ seq }) => seq)].join();
}
