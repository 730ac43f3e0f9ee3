import type { Withholding } from '../../../shared/contract/bundles.ts';
import { isWithheld, readBlob } from '../../ledger/blobs.ts';
import type { HeldText } from '../../ledger/fields.ts';
import type { Reader } from '../../ledger/sql.ts';
import { findSecrets } from '../bundles/exporting/secrets.ts';
import { planTexts } from '../bundles/exporting/withhold.ts';

/** Gives a call's text, or null if it never came or is to be withheld. */
export type ReadText = (text: HeldText) => string | null;

/** Only calls have any text in the tables that can be withheld. What stays out is what a bundle of them would lack. */
export function textReader(db: Reader, withhold: Withholding[]): ReadText {
  const calls = "SELECT seq FROM entries WHERE kind IN ('attempt', 'step')";
  const plan = withhold.length > 0 ? planTexts(db, db.column(calls), withhold, findSecrets(db, withhold)) : undefined;
  const inline = new Set(plan?.inline.map(({ text }) => text));
  return (text) => {
    // Format 1 kept a call's error inside its entry.
    if (typeof text === 'string') return inline.has(text) ? null : text;
    return plan?.texts.get(text.hash) || isWithheld(db, text.hash) ? null : readBlob(db, text.hash);
  };
}
