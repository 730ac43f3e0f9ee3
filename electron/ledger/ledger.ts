import { existsSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Stamp } from '../../shared/model/common.ts';
import type { Body, Kind } from '../../shared/model/entry.ts';
import { UserError } from '../../shared/model/errors.ts';
import type { Teammate } from '../../shared/model/role.ts';
import { DAY, dayOf, MINUTE, toInstant } from '../../shared/model/time.ts';
import { packBlob, storeBlob, type Visibility } from './blobs.ts';
import { connect, watchForChange } from './connect.ts';
import { type Draft, draft, entryOf, findSeq, peakAt, readHead, type StoredDraft, storedDraft } from './entries.ts';
import { explainFault, type Guard, guarded } from './faults.ts';
import { entryLeaf } from './hash.ts';
import { inBulk, tryBegin } from './locks.ts';
import { Peaks } from './merkle.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { forecastTable } from './projections/forecast-store.ts';
import { project } from './projections/index.ts';
import { Memo } from './projections/target.ts';
import { withTextsStored } from './references.ts';
import { handleFor, type Reader, type Writer } from './sql.ts';
import { withOwnNonce } from './stamp.ts';

export const LEDGER_FILE = 'ledger.sqlite';
/** A folder that has this file holds a bundle that is being shown, and takes no write. */
export const SHOWN_BUNDLE_FILE = 'bundle.json';
const LONGEST_WAIT_MS = 10 * MINUTE;
const RETRY_MS = 15;
/** Just under the jump of a clock with the wrong year, so that an absence of months raises no question. */
const LONGEST_UNQUESTIONED_GAP = 360 * DAY;

export interface Appended {
  id: string;
  seq: number;
  /** False if the ledger already held this entry. */
  added: boolean;
}

export interface Transaction extends Writer {
  /** A body with a stamp has its `storedText` fields stored apart. A draft goes in as it is. */
  append<K extends Kind>(kind: K, body: Body<K>): Appended;
  appendDraft(entry: Draft): Appended;
  /** Faster for many. Iterating `entries` must not write to the ledger. `onRepeat` hears of one that it already holds. */
  appendDrafts(entries: Iterable<StoredDraft>, onRepeat?: () => void): void;
  /** Stores a text and returns its hash. */
  putBlob(text: string, visibility: Visibility): string;
}

interface WriteOptions {
  /**
   * It may add many thousands of entries, so it never runs on the window's main thread. It then empties the log, or the
   * next small write of any process would have to.
   */
  isBulk?: boolean;
}

export interface Ledger extends Disposable {
  readonly directory: string;
  /** This workspace's public key. */
  readonly author: string;
  /** It shows a bundle, whose signer is its author. */
  readonly isBundle: boolean;
  /** It takes no write: it shows a bundle, or the user may not write to its folder. */
  readonly isReadOnly: boolean;
  /** For single statements. Use `read` where several must see the same ledger. */
  readonly db: Reader;
  /** The clock, but never before the last recorded entry: setting the clock back cannot backdate a forecast. */
  now(): number;
  /** Why nothing may be written, while the clock is so far past the last use that it may well be wrong; or null. */
  clockJump(): string | null;
  /** Records that the user finds the clock right, for every process. */
  confirmClock(): void;
  /** Take it when the act arrives, before any wait for the write lock. */
  stamp(): Stamp;
  read<T>(work: (db: Reader) => T): T;
  /** Runs synchronous work in one durable transaction. It waits for other writers without blocking the thread. */
  write<T>(work: (tx: Transaction) => T, options?: WriteOptions): Promise<T>;
  /** Changes whenever any process commits anything. */
  revision(): string;
  readonly close: () => void;
}

/** Appends a run of entries. It remembers what it has read and written, so nothing else may write until the run ends. */
function appenderFor(db: Writer, author: string, recordedAt: number): (entry: StoredDraft) => Appended {
  const target = { db, forecasts: forecastTable(db), record: db, author, memo: new Memo() };
  const peaks = new Peaks((size) => peakAt(db, size));
  let { size } = readHead(db);
  return ({ id, kind, body, json }) => {
    const existing = findSeq(db, id);
    if (existing !== undefined) return { id, seq: existing, added: false };
    const seq = ++size;
    const peak = peaks.add(seq, entryLeaf({ seq, recordedAt, id }));
    db.run('INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)', seq, id, kind, recordedAt, peak, json);
    project(target, entryOf(db, { seq, id, kind, recordedAt, body }));
    return { id, seq, added: true };
  };
}

/** What it appends is recorded at that time. Only the demo, which plays out a past, gives any but the clock's. */
export function transactionFor(db: Writer, author: string, recordedAt: number): Transaction {
  const putBlob: Transaction['putBlob'] = (text, visibility) => storeBlob(db, packBlob(text, visibility));
  const appendDraft = (entry: StoredDraft): Appended => appenderFor(db, author, recordedAt)(entry);
  return {
    ...db,
    appendDraft,
    appendDrafts(entries, onRepeat) {
      const append = appenderFor(db, author, recordedAt);
      for (const entry of entries) if (!append(entry).added) onRepeat?.();
    },
    append(kind, body) {
      const given = draft(kind, body);
      const held = withTextsStored(db, given);
      return appendDraft(held === given.body ? given : storedDraft(kind, held));
    },
    putBlob,
  };
}

/** Opens the workspace in `directory`, and creates it if there is none: with a new key, or as a scratch copy of that signer's. */
export function openLedger(directory: string, clock: () => number, copyOf?: string): Ledger {
  const file = join(directory, LEDGER_FILE);
  const checkUnchanged = watchForChange(file);
  const connection = connect(file, MIGRATIONS, copyOf);
  const isWritable = !connection.readonly && !connection.memory;
  const isBundle = existsSync(join(directory, SHOWN_BUNDLE_FILE));
  const db = handleFor(connection);
  const guard: Guard = (work) => {
    try {
      return work();
    } catch (error) {
      throw explainFault(error, file);
    } finally {
      checkUnchanged();
    }
  };
  const reader = guarded(db, guard);
  const { author } = readHead(db);
  const lastRecorded = (): number => reader.column('SELECT recorded_at FROM entries ORDER BY seq DESC LIMIT 1')[0] ?? 0;
  const now = (): number => Math.max(Math.floor(clock()), lastRecorded());

  function clockJump(): string | null {
    const [time, recorded] = [clock(), lastRecorded()];
    if (copyOf !== undefined || recorded === 0 || time - recorded < LONGEST_UNQUESTIONED_GAP) return null;
    // Much use adds no entry. The file's own time shows that, and it keeps a confirmation.
    const lastUse = Math.max(recorded, statSync(file).mtimeMs);
    if (time - lastUse < LONGEST_UNQUESTIONED_GAP) return null;
    return `This computer's clock says ${dayOf(time)}, and this workspace was last used on ${dayOf(lastUse)}. Nothing is recorded until you correct the clock, or confirm it in the window or with "reckoner clock confirm".`;
  }

  async function commitInTurn<T>(work: (tx: Transaction) => T): Promise<T> {
    const giveUpAt = performance.now() + LONGEST_WAIT_MS;
    while (!tryBegin(connection, performance.now() < giveUpAt)) await sleep(RETRY_MS);
    try {
      const result = work(transactionFor(db, author, now()));
      connection.exec('COMMIT');
      return result;
    } finally {
      if (connection.inTransaction) connection.exec('ROLLBACK');
    }
  }

  return {
    directory,
    author,
    isBundle,
    isReadOnly: isBundle || !isWritable,
    db: reader,
    now,
    clockJump,
    confirmClock() {
      if (clockJump() !== null) utimesSync(file, new Date(clock()), new Date(clock()));
    },
    stamp: () => withOwnNonce({ author, at: toInstant(now()) }),
    read: (work) => guard(connection.transaction(() => work(db))),
    async write(work, { isBulk = false } = {}) {
      if (isBundle) throw new UserError('This bundle is open read-only. Merge it into your workspace to work on it.');
      if (!isWritable)
        throw new UserError(`Cannot write to ${file} (it is read-only). Copy the workspace to a writable folder.`);
      const jump = clockJump();
      if (jump !== null) throw new UserError(jump);
      try {
        return await (isBulk ? inBulk(connection, readHead(db).size, () => commitInTurn(work)) : commitInTurn(work));
      } catch (error) {
        throw explainFault(error, file);
      }
    },
    revision: () =>
      reader.column<string>("SELECT data_version || '.' || total_changes() FROM pragma_data_version")[0] ?? '',
    close: () => void connection.close(),
    [Symbol.dispose]: () => void connection.close(),
  };
}

/** The same ledger, with every handle working for a teammate. `check` runs under the lock of each write. */
export function ledgerFor(ledger: Ledger, teammate: Teammate, check?: () => void): Ledger {
  return {
    ...ledger,
    db: { ...ledger.db, teammate },
    read: (work) => ledger.read((db) => work({ ...db, teammate })),
    write: (work, options) =>
      ledger.write((tx) => {
        check?.();
        return work({ ...tx, teammate });
      }, options),
  };
}
