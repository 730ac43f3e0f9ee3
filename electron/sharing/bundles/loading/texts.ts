import { deflateRawSync } from 'node:zlib';
import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import { type PackedBlob, storeBlob } from '../../../ledger/blobs.ts';
import { blobHashOf } from '../../../ledger/hash.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import { Fault, parseJson } from '../format/fault.ts';
import { blobLine, FILES } from '../format/layout.ts';
import { linesOf, type ReadFile } from '../format/streams.ts';

const BATCH_CHARACTERS = 8 << 20;

/** The hashes of a bundle's texts. */
export interface Texts {
  held: Set<string>;
  withheld: Set<string>;
  /** Those, held or not, that entries other than receipts refer to. It fills as the entries are read. */
  cited: Set<string>;
}

function checkedBlob(line: string, number: number): PackedBlob {
  const { data: blob } = blobLine.safeParse(parseJson(line));
  if (!blob) throw new Fault('texts', `Line ${number} of ${FILES.blobs} is not a stored text.`);
  const [salt, bytes] = [Buffer.from(blob.salt, 'hex'), Buffer.from(blob.text)];
  if (blobHashOf(salt, bytes) !== blob.hash) throw new Fault('texts', `The text ${blob.hash} does not match its hash.`);
  return { hash: blob.hash, salt, data: deflateRawSync(bytes, { chunkSize: 1024 }) };
}

/** Checks every text against its hash, and stores it. */
export async function loadTexts(copy: Ledger, read: ReadFile, total: number, report: ReportProgress): Promise<Texts> {
  const texts: Texts = { held: new Set(), withheld: new Set(), cited: new Set() };
  const note = (set: Set<string>, hash: string): void => {
    if (texts.held.has(hash) || texts.withheld.has(hash)) throw new Fault('texts', `The text ${hash} is listed twice.`);
    set.add(hash);
  };
  const batch: PackedBlob[] = [];
  const store = (): Promise<unknown> => copy.write((tx) => batch.splice(0).map((blob) => storeBlob(tx, blob)));
  let characters = 0;
  for await (const line of linesOf(read(FILES.blobs), FILES.blobs)) {
    const blob = checkedBlob(line, texts.held.size + 1);
    note(texts.held, blob.hash);
    batch.push(blob);
    characters += line.length;
    if (characters < BATCH_CHARACTERS) continue;
    characters = 0;
    await store();
    report({ stage: 'Checking texts', done: texts.held.size, total });
  }
  await store();
  for await (const hash of linesOf(read(FILES.withheld), FILES.withheld)) {
    if (!/^[0-9a-f]{64}$/.test(hash)) throw new Fault('texts', `A line of ${FILES.withheld} is not a hash.`);
    note(texts.withheld, hash);
  }
  return texts;
}
