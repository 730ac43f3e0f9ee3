import { isDeepStrictEqual } from 'node:util';
import type { BundleProblem } from '../../../../shared/contract/bundles.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { countForecasts } from '../format/contents.ts';
import type { Manifest } from '../format/layout.ts';
import type { LoadedBundle } from '../loading/load.ts';

/** Holds the manifest's counts to what the bundle holds. Only a complete bundle can prove those of the whole ledger. */
export function checkContents(
  db: Reader,
  { signed, contents }: Manifest,
  { kinds, texts }: LoadedBundle,
  events: number,
): BundleProblem[] {
  const entries = Object.values(kinds).reduce((total, count) => total + count, 0);
  const found = countForecasts(db, () => true);
  const statedHere = contents.forecasters
    .filter(({ inBundle }) => contents.complete || inBundle > 0)
    .map((count) =>
      contents.complete || count.inLedger < count.inBundle ? count : { ...count, inLedger: count.inBundle },
    );
  const counts: [string, unknown, unknown][] = [
    ['entries', [contents.entries, contents.kinds], [entries, kinds]],
    ["the ledger's entries", [contents.ledgerEntries, contents.complete], [signed.size, entries === signed.size]],
    ['events', contents.events, events],
    ['texts', [contents.texts, contents.withheldTexts], [texts.held.size, texts.withheld.size]],
    ["each forecaster's forecasts", statedHere, found],
  ];
  return counts
    .filter(([, stated, held]) => !isDeepStrictEqual(stated, held))
    .map(([what]) => ({
      part: 'entries',
      seq: null,
      message: `The manifest's count of ${what} is not what the bundle holds.`,
    }));
}
