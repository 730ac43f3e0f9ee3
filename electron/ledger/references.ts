import { WITHHELD_TEXT } from '../../shared/model/common.ts';
import { packBlob, readBlob, storeAddress, storeBlob } from './blobs.ts';
import { type Field, fieldsOf, type HeldText, replaceAt, valuesAt } from './fields.ts';
import { STORED_SCHEMAS } from './format-1/upgrade.ts';
import { memoized, type Reader, type Writer } from './sql.ts';

export interface References {
  /** Ids of other entries. */
  entries: string[];
  /** Hashes of stored texts. */
  blobs: string[];
}

interface Held {
  kind: string;
  body: unknown;
}

const fields = new Map<string, Partial<Record<Field['holds'], Field[]>>>();

function fieldsHolding(kind: string, what: Field['holds']): Field[] {
  const own = memoized(fields, kind, () => {
    const schema = STORED_SCHEMAS.get(kind);
    return Object.groupBy(schema ? fieldsOf(schema) : [], ({ holds }) => holds);
  });
  return own[what] ?? [];
}

function valuesOf<Value>({ kind, body }: Held, holds: Field['holds']): Value[] {
  const found: Value[] = [];
  for (const { path } of fieldsHolding(kind, holds)) valuesAt(body, path, found);
  return found;
}

/** The hashes that stand in a body for its `storedText` fields. */
export function storedTextsOf(held: Held): string[] {
  return valuesOf<HeldText>(held, 'storedText').flatMap((text) => (typeof text === 'string' ? [] : text.hash));
}

/** The words of its `storedText` fields that are inside the body, but for the harmless ones. */
export function inlineTextsOf({ kind, body }: Held): string[] {
  return fieldsHolding(kind, 'storedText').flatMap(({ path, isHarmless }) =>
    valuesAt<HeldText>(body, path).flatMap((text) => (typeof text === 'string' && !isHarmless?.(text) ? text : [])),
  );
}

/** What a valid body refers to, as the ledger holds it. */
export function referencesOf(held: Held): References {
  return { entries: valuesOf(held, 'entryId'), blobs: [...valuesOf<string>(held, 'blobHash'), ...storedTextsOf(held)] };
}

function replaceTexts({ kind, body }: Held, replace: (text: HeldText, isAddress: boolean) => HeldText): unknown {
  return fieldsHolding(kind, 'storedText').reduce(
    (changed, { path, isHarmless }) =>
      replaceAt(changed, path, (text: HeldText) =>
        typeof text === 'string' && isHarmless?.(text) ? text : replace(text, isHarmless !== undefined),
      ),
    body,
  );
}

/**
 * The body with a hash for each `storedText`, or the same body if it has none. One from a file must stay as it is. A page has
 * no stamp either, so that it is recorded once however often it is read.
 */
export function withTextsStored(db: Writer, held: { kind: string; body: object }): unknown {
  const isOwn = held.kind === 'page' || ('written' in held.body && held.body.written !== undefined);
  if (!isOwn || inlineTextsOf(held).length === 0) return held.body;
  return replaceTexts(held, (text, isAddress) =>
    typeof text === 'string'
      ? { hash: isAddress ? storeAddress(db, text) : storeBlob(db, packBlob(text, 'private')) }
      : text,
  );
}

/** The body as it was given. A text that its sender withheld reads as a note that says so. */
export function withTextsRead(db: Reader, held: Held): unknown {
  if (!db.withholds && storedTextsOf(held).length === 0) return held.body;
  return replaceTexts(held, (text) => {
    if (typeof text !== 'string') return readBlob(db, text.hash);
    return db.withholds?.(text) ? WITHHELD_TEXT : text;
  });
}
