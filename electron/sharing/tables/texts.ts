import type { Withholding } from '../../../shared/contract/bundles.ts';
import { isWithheld, readBlob } from '../../ledger/blobs.ts';
import type { HeldText } from '../../ledger/fields.ts';
import type { Reader } from '../../ledger/sql.ts';
import { planTextsOrRefuse } from '../bundles/exporting/withhold.ts';

/** Gives a call's text, or null if it never came or is to be withheld. */
export type ReadText = (text: HeldText) => string | null;

/** Only calls have any text in the tables that can be withheld. What stays out is what a bundle of them would lack. */
export function textReader(db: Reader, withhold: Withholding[]): ReadText {
  const calls = "SELECT seq FROM entries WHERE kind IN ('attempt', 'step')";
  const planned = withhold.length > 0 ? planTextsOrRefuse(db, db.column(calls), withhold).texts : undefined;
  return (text) => {
    // Format 1 kept a call's error inside its entry.
    if (typeof text === 'string') return withhold.includes('replies') ? null : text;
    return planned?.get(text.hash) || isWithheld(db, text.hash) ? null : readBlob(db, text.hash);
  };
}
