import type { MergeReport } from '../../../../shared/contract/bundles.ts';
import { hasBlob } from '../../../ledger/blobs.ts';
import { findSeq, readHead } from '../../../ledger/entries.ts';
import { kindNow } from '../../../ledger/format-1/upgrade.ts';
import { findEvent } from '../../../ledger/queries/events.ts';
import type { Reader } from '../../../ledger/sql.ts';
import type { Texts } from '../loading/texts.ts';

type Counts = NonNullable<MergeReport['counts']>;

/** What a verified bundle would add to a ledger. */
export interface MergePlan {
  /** The ledger's size when this was worked out. */
  size: number;
  /** The bundle's new entries, in order. */
  entries: CopyEntry[];
  /** The hashes of its new texts. Even an entry that is already here may bring one that was withheld before. */
  texts: string[];
  counts: Counts;
}

interface CopyEntry {
  seq: number;
  id: string;
  kind: string;
  receipt: number;
  isAnswer: number;
}

const ENTRIES = `SELECT seq, id, kind, receipt,
    seq IN (SELECT seq FROM forecasts WHERE sample IS NULL) AS isAnswer
  FROM origins JOIN entries USING (seq) ORDER BY seq`;

/** Reads no body, and needs no lock. `copy` is the verified bundle. */
export function planMerge(db: Reader, copy: Reader, { cited, held }: Texts): MergePlan {
  const all = copy.all<CopyEntry>(ENTRIES);
  const entries = all.filter(({ id }) => findSeq(db, id) === undefined);
  const tally = (counts: (entry: CopyEntry) => boolean): Counts['entries'] => ({
    total: all.filter(counts).length,
    added: entries.filter(counts).length,
  });
  const events = copy.all<{ key: string }>('SELECT key FROM events');
  const allTexts = [...cited.intersection(held)];
  const texts = allTexts.filter((hash) => !hasBlob(db, hash));
  const counts = {
    entries: tally(() => true),
    events: { total: events.length, added: events.filter(({ key }) => !findEvent(db, key)).length },
    forecasts: tally(({ isAnswer }) => isAnswer === 1),
    resolutions: tally(({ kind }) => kind === 'resolution'),
    texts: { total: allTexts.length, added: texts.length },
  };
  return { size: readHead(db).size, entries, texts, counts };
}

/** Whether another writer has since added any of the plan's entries, or an event that it may have counted as new. */
export function isOutdated(db: Reader, { size, entries }: MergePlan): boolean {
  const since = db.all<{ id: string; kind: string }>('SELECT id, kind FROM entries WHERE seq > ?', size);
  const ids = new Set(since.map(({ id }) => id));
  return since.some(({ kind }) => kindNow(kind) === 'question') || entries.some(({ id }) => ids.has(id));
}
