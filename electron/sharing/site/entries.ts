import type { BundleFilter, Withholding } from '../../../shared/contract/bundles.ts';
import type { EventRow } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';
import { eventsOf } from '../../scoring/table/load.ts';
import { entriesPassing } from '../bundles/exporting/choose.ts';
import { findSecrets, type Secrets } from '../bundles/exporting/secrets.ts';
import { planTexts, type TextPlan } from '../bundles/exporting/withhold.ts';

/** Entries by seq, rising, with what stays out of their texts. */
export type Chosen = TextPlan & { seqs: number[] };

export interface SiteEntries {
  filter: BundleFilter;
  /** All that stands behind the pages. */
  shown: Chosen;
  /** The same without these entries, and all that refers to them. */
  without(barred: number[]): Chosen;
  isSecret: Secrets;
}

interface Choosing {
  /** The events that are listed and not sealed. */
  open: EventRow[];
  privates: Set<number>;
  withhold: Withholding[];
  isOfArena: boolean;
}

/** No page tells what the archive holds, or who has joined and not answered. */
const UNSHOWN = `SELECT seq FROM entries WHERE kind = 'page'
  UNION ALL SELECT seq FROM forecasters WHERE type IN ('person', 'agent')`;

/** A sealed event is left out whole, with every call, position and link that could give its answers away. */
export function siteEntries(db: Reader, { open, privates, withhold, isOfArena }: Choosing): SiteEntries {
  const keys = new Set(open.map(({ key }) => key));
  const filter = isOfArena ? { events: [...keys] } : {};
  const others = eventsOf(db).flatMap(({ seq, key }) => (keys.has(key) || privates.has(seq) ? [] : seq));
  const derivations = db.column("SELECT seq FROM entries WHERE kind = 'derivation'");
  const [unlessNeeded, isSecret] = [db.column(UNSHOWN), findSecrets(db, withhold)];
  function without(barred: number[]): Chosen {
    const bar = { privates: [...privates], others: [...others, ...barred], unlessNeeded };
    // An empty list would pass every event.
    const seqs = isOfArena && keys.size === 0 ? [] : entriesPassing(db, filter, bar, derivations);
    return { seqs, ...planTexts(db, seqs, withhold, isSecret) };
  }
  return { filter, shown: without([]), without, isSecret };
}
