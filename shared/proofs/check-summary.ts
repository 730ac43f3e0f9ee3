import { formatPercent } from '../model/format.ts';
import { type OpenedPage, openForecast } from './check-forecast.ts';
import type { PublishedLedger } from './check-ledger.ts';
import { type Finding, Mismatch } from './finding.ts';
import { type PageProofs, printable } from './shown.ts';

/** A table of forecasters by market, read from the page. */
export interface Summary {
  columns: { market: string | null; label: string }[];
  lines: { forecast: string | null; name: string; values: string[] }[];
}

const UNCHECKED_LINES = ['Outcome', 'Market'];

/** A name may have details after it in brackets, and a person's is in the case that they first wrote it. */
function isNamed(shown: string, name: string): boolean {
  const ends = [...Array.from(shown.matchAll(/ \(/g), ({ index }) => index), shown.length];
  return ends.some((end) => shown.slice(0, end).localeCompare(printable(name), 'en', { sensitivity: 'accent' }) === 0);
}

/** A long one is cut. */
function isLabelled(shown: string, label: string): boolean {
  return shown === printable(label) || (shown.endsWith('… [cut]') && printable(label).startsWith(shown.slice(0, -8)));
}

/** Holds each forecaster's line to the forecast that it repeats. */
export async function checkSummary(
  ledger: PublishedLedger,
  page: OpenedPage,
  { columns, lines }: Summary,
  proofs: PageProofs['forecasts'],
): Promise<Finding> {
  const repeats = lines.filter(({ forecast, name }) => forecast !== null || !UNCHECKED_LINES.includes(name));
  const checks = repeats.map(async (line): Promise<boolean> => {
    const proof = proofs[Number(line.forecast)];
    if (!proof) return false;
    const { forecast, name, terms, head } = await openForecast(ledger, page, proof);
    if (name && !isNamed(line.name, name))
      throw new Mismatch(`The table gives to “${line.name}” a forecast by “${printable(name)}”.`);
    // Format 1 recorded an answer without the probabilities that follow from it.
    if (!forecast.probabilities) return false;
    const labels = columns.map(({ market, label }, at) => {
      const value = forecast.probabilities?.[terms.markets?.findIndex(({ id }) => id === market) ?? -1] ?? null;
      if (line.values[at] !== formatPercent(value))
        throw new Mismatch(
          `The table has ${line.values[at]} for “${line.name}” on “${label}”, but the entry has ${formatPercent(value)}.`,
        );
      // A market that was dropped is not in the page's version.
      const current = head.markets?.find(({ id }) => id === market);
      if (current && !isLabelled(label, current.label))
        throw new Mismatch(`The table has “${label}” over the numbers for “${printable(current.label)}”.`);
      return current !== undefined;
    });
    return name !== undefined && labels.every(Boolean) && line.values.length === columns.length;
  });
  const rest = 'Prices, outcomes and the chart are not checked, nor that these are the latest forecasts.';
  const isWhole = (await Promise.all(checks)).every(Boolean);
  return isWhole && checks.length > 0
    ? { state: 'checked', label: 'The forecasters’ numbers are in the signed ledger', reason: rest }
    : {
        state: 'unchecked',
        label: 'Not checked in full',
        reason: `Part of this table is in no entry that the page holds. ${rest}`,
      };
}
