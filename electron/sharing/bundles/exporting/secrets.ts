import { hash as digestOf } from 'node:crypto';
import type { Withholding } from '../../../../shared/contract/bundles.ts';
import { isWithheld, readBlob } from '../../../ledger/blobs.ts';
import { draftAt } from '../../../ledger/entries.ts';
import type { HeldText } from '../../../ledger/fields.ts';
import { NOTE_WRITERS } from '../../../ledger/queries/notes.ts';
import { memoized, type Reader } from '../../../ledger/sql.ts';
import { marksOf, namesAddress } from './addresses.ts';
import { bare, fingerprint, fingerprintsOf, lookupIn, quotesAny } from './quotations.ts';
import { type SecretIndex, withStoredIndex } from './secret-store.ts';
import { rulesFor, type Use, usesIn } from './uses.ts';

/** Tells whether a text is a withheld source or note, quotes one, or names a withheld address. */
export type Secrets = (text: HeldText) => boolean;

/** Passes over the entries that come by the thousand and hold no source, note or address. */
const MAY_HOLD = `SELECT seq FROM entries WHERE seq > ? AND CASE kind
    WHEN 'forecast' THEN body ->> 'forecaster' IN (SELECT id FROM forecasters JOIN entries USING (seq)
      WHERE type IN (SELECT value FROM json_each('${JSON.stringify(NOTE_WRITERS)}'))) AND instr(body, '"rationale":') + instr(body, '"hash":')
    WHEN 'question' THEN instr(body, '"resolver":')
    WHEN 'step' THEN instr(body, '"selfReported":')
    ELSE kind NOT IN ('attempt', 'round', 'resolution') END`;

function secretHashes(uses: Use[]): string[] {
  return uses.flatMap(({ text, reason }) =>
    typeof text !== 'string' && (reason === 'sources' || reason === 'notes') ? text.hash : [],
  );
}

function indexAfter(db: Reader, size: number, usesAt: (seq: number) => Use[]): SecretIndex {
  const [pairs, marks, seen]: [number[], Set<string>, Set<string>] = [[], new Set(), new Set()];
  const isNew = (key: string): boolean => !seen.has(key) && Boolean(seen.add(key));
  for (const seq of db.column(MAY_HOLD, size)) {
    const uses = usesAt(seq);
    for (const { text, reason } of uses) {
      if (reason !== 'addresses' || (typeof text !== 'string' && isWithheld(db, text.hash))) continue;
      for (const mark of marksOf(typeof text === 'string' ? text : readBlob(db, text.hash))) marks.add(mark);
    }
    for (const hash of secretHashes(uses).filter(isNew)) {
      pairs.push(fingerprint(hash, 0, hash.length), seq);
      const letters = isWithheld(db, hash) ? '' : bare(readBlob(db, hash));
      if (isNew(digestOf('sha256', letters, 'base64')))
        for (const print of fingerprintsOf(letters)) pairs.push(print, seq);
    }
  }
  return { pairs: Int32Array.from(pairs), marks: [...marks] };
}

/** They are looked for across the whole ledger, as an entry that goes may quote one whose own entry does not. */
export function findSecrets(db: Reader, withhold: Withholding[]): Secrets {
  const chosen = [...new Set(withhold)].sort();
  if (chosen.every((choice) => choice === 'replies')) return () => false;
  const rules = rulesFor(db);
  const usesAt = (seq: number): Use[] => usesIn(rules, seq, draftAt(db, seq), chosen);
  const { pairs, marks } = withStoredIndex(db, chosen.join(), (size) => indexAfter(db, size, usesAt));
  const [lookup, known] = [lookupIn(pairs), new Map<number, string[]>()];
  const lettersAt = (seq: number): string[] =>
    memoized(known, seq, () =>
      secretHashes(usesAt(seq)).flatMap((hash) => (isWithheld(db, hash) ? [] : bare(readBlob(db, hash)))),
    );
  const hidesAddresses = chosen.includes('addresses');
  const givesAway = (text: string): boolean =>
    (hidesAddresses && namesAddress(text, marks)) || (pairs.length > 0 && quotesAny(text, lookup, lettersAt));
  const isSecret = (hash: string): boolean =>
    lookup.ownersOf(fingerprint(hash, 0, hash.length)).some((seq) => secretHashes(usesAt(seq)).includes(hash)) ||
    givesAway(readBlob(db, hash));
  // A site asks once for its bundle and once for a page.
  const answers = new Map<string, boolean>();
  return (text) => (typeof text === 'string' ? givesAway(text) : memoized(answers, text.hash, isSecret));
}
