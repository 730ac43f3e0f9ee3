import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import { receipt, type SignedRoot } from '../../../../shared/model/checkpoint.ts';
import { messageOf } from '../../../../shared/model/errors.ts';
import { toMillis } from '../../../../shared/model/time.ts';
import { isKind, type StoredDraft, storedDraft } from '../../../ledger/entries.ts';
import { type Ledger, openLedger } from '../../../ledger/ledger.ts';
import { referencesOf } from '../../../ledger/references.ts';
import type { Writer } from '../../../ledger/sql.ts';
import { badEntry, Fault, parseJson } from '../format/fault.ts';
import { entryLine, FILES, type Manifest } from '../format/layout.ts';
import { checkReceipt, type Proof, type ProvenLedger, type ProvenLedgers, readTree } from '../format/proofs.ts';
import { linesOf, type ReadFile } from '../format/streams.ts';
import type { BundleFormat } from '../format/version.ts';
import { admit, type IncomingEntry } from './admit.ts';
import { loadTexts, type Texts } from './texts.ts';

/** The most entries under one receipt. */
const BATCH = 1000;

type Header = Pick<Manifest, 'signed' | 'contents'> & { format: BundleFormat };

/** What was found in a bundle whose entries and texts are all sound. */
export interface LoadedBundle {
  kinds: Record<string, number>;
  texts: Texts;
  ledgers: ProvenLedgers;
}

interface Line {
  draft: StoredDraft;
  place: IncomingEntry['origin'];
}

function checkedLine(text: string, previous: Line | undefined, { tree, signed }: ProvenLedger, isWhole: boolean): Line {
  const last = previous?.place.seq ?? 0;
  const { data: line } = entryLine.safeParse(parseJson(text));
  if (!line) throw new Fault('entries', `The line after entry ${last} is not an entry.`, isWhole ? last + 1 : null);
  const { seq, id, kind, recordedAt } = line;
  if (seq <= last) throw badEntry(seq, 'is repeated or out of order.');
  if (isWhole && seq > last + 1) throw badEntry(last + 1, 'is missing or out of order.');
  if (!isKind(kind)) throw badEntry(seq, `is of the unknown kind "${kind}".`);
  let drafted: StoredDraft;
  try {
    drafted = storedDraft(kind, line.body);
  } catch (error) {
    throw badEntry(seq, `(${kind}) is malformed. ${messageOf(error)}`);
  }
  if (drafted.id !== id) throw badEntry(seq, `(${kind}) does not match its hash.`);
  if (!tree.holds({ seq, id, recordedAt: toMillis(recordedAt) })) {
    throw badEntry(seq, `(${kind}) is not in the signed ledger at that position and time.`);
  }
  if (recordedAt < (previous?.place.recordedAt ?? '') || recordedAt > signed.signedAt) {
    throw badEntry(seq, `(${kind}) was recorded before the entry ahead of it, or after the ledger was signed.`);
  }
  return { draft: drafted, place: { seq, id, recordedAt } };
}

/** Yields the entries in order, each proven to be in the signed ledger, and checks that they account for every text. */
async function* checkedLines(
  read: ReadFile,
  own: ProvenLedger,
  isWhole: boolean,
  texts: Texts,
  format: BundleFormat,
): AsyncGenerator<Line> {
  const unused = texts.held.union(texts.withheld);
  let line: Line | undefined;
  for await (const text of linesOf(read(FILES.entries), FILES.entries)) {
    line = checkedLine(text, line, own, isWhole);
    const fault = format.faultInEntry?.(line.draft);
    if (fault) throw badEntry(line.place.seq, `(${line.draft.kind}) ${fault}`);
    for (const hash of referencesOf(line.draft).blobs) {
      unused.delete(hash);
      if (line.draft.kind !== 'receipt') texts.cited.add(hash);
      if (texts.held.has(hash) || texts.withheld.has(hash)) continue;
      throw badEntry(line.place.seq, `(${line.draft.kind}) refers to the text ${hash}, which is missing.`);
    }
    yield line;
  }
  const last = line?.place.seq ?? 0;
  if (isWhole && last < own.signed.size) throw badEntry(last + 1, 'is missing.');
  for (const hash of unused) throw new Fault('texts', `No entry refers to the text ${hash}.`);
}

async function loadEntries(
  copy: Ledger,
  lines: AsyncIterable<Line>,
  own: ProvenLedger,
  { kinds, ledgers }: LoadedBundle,
  onBatch: (lastTime: number) => void,
): Promise<void> {
  // What the signer merged gets a receipt of its first signer here too, in place of the one that it came under.
  const passedOn = new Map<number, { proof: Proof; origin: IncomingEntry['origin'] }>();
  const batch: IncomingEntry[] = [];
  let batchProof: Proof = own;
  let lastTime = 0;
  const flush = (): Promise<void> => {
    onBatch(lastTime);
    return copy.write((tx) => {
      admit(tx, batchProof, batch.splice(0));
      tx.run('UPDATE head SET size = last FROM (SELECT max(seq) AS last FROM entries) WHERE last > size');
    });
  };
  for await (const { draft: entry, place } of lines) {
    kinds[entry.kind] = (kinds[entry.kind] ?? 0) + 1;
    if (entry.kind === 'receipt') {
      const body = receipt.parse(entry.body);
      const proof = checkReceipt(copy.db, ledgers, body, place.seq);
      for (const [index, origin] of body.entries.entries()) passedOn.set(place.seq + 1 + index, { proof, origin });
      continue;
    }
    const { proof, origin } = passedOn.get(place.seq) ?? { proof: own, origin: place };
    passedOn.delete(place.seq);
    if (origin.id !== entry.id) throw badEntry(place.seq, `(${entry.kind}) is not the entry that its receipt lists.`);
    if (proof !== batchProof || batch.length === BATCH) await flush();
    batchProof = proof;
    batch.push({ draft: entry, origin, place: place.seq });
    lastTime = toMillis(place.recordedAt);
  }
  await flush();
}

/**
 * These triggers count the entries and guard against a writer other than `admit`, which the copy does not have. They are
 * half the cost of an insert, so they are lifted while it fills. Returns the statements that put them back.
 */
function liftInsertTriggers(tx: Writer): string[] {
  const sql = "SELECT name, sql FROM sqlite_schema WHERE name IN ('entries_append', 'entries_count')";
  const triggers = tx.all<{ name: string; sql: string }>(sql);
  for (const { name } of triggers) tx.run(`DROP TRIGGER ${name}`);
  return triggers.map((trigger) => trigger.sql);
}

async function proveOwn(copy: Ledger, read: ReadFile, signed: SignedRoot): Promise<ProvenLedger> {
  const tree = await readTree(read, signed);
  const leaves = await copy.write((tx) => Array.from(tree.pages(), (page) => tx.putBlob(page, 'public')));
  return { signed, leaves, tree };
}

/**
 * Checks a bundle's entries and texts, and makes a workspace of them in `directory`, whose author is the bundle's
 * signer. Throws a `Fault` at the first that is not sound.
 */
export async function loadBundle(
  read: ReadFile,
  { signed, contents, format }: Header,
  directory: string,
  report: ReportProgress,
): Promise<LoadedBundle> {
  // The copy's clock follows the signer's, as scoring takes the time of the last entry for today.
  let now = 0;
  const copy = openLedger(directory, () => now, signed.signer);
  try {
    const texts = await loadTexts(copy, read, contents.texts, report);
    const own = await proveOwn(copy, read, signed);
    const loaded: LoadedBundle = { kinds: {}, texts, ledgers: new Map([[signed.signature, own]]) };
    const triggers = await copy.write(liftInsertTriggers);
    await loadEntries(copy, checkedLines(read, own, contents.complete, texts, format), own, loaded, (lastTime) => {
      now = lastTime;
      const done = Object.values(loaded.kinds).reduce((total, count) => total + count, 0);
      report({ stage: 'Checking entries', done, total: contents.entries });
    });
    await copy.write((tx) => triggers.map((sql) => tx.run(sql)));
    return loaded;
  } finally {
    copy.close();
  }
}
