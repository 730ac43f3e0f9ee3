import type { ImportNote, ImportReport } from '../contract/imports.ts';
import { countOf } from '../model/format.ts';

/** "row 2, column p". Empty for a note on the whole file. */
export function placeOf({ row, column }: ImportNote): string {
  return [row !== null && `row ${row}`, column !== null && `column ${column}`].filter(Boolean).join(', ');
}

/** What an import reads and changes, beside its tallies. */
export function importFacts({ formatName, dataset, counts, forecasters }: ImportReport): string[] {
  return [
    formatName,
    countOf(counts.rows, 'row'),
    counts.skippedRows > 0 && `${countOf(counts.skippedRows, 'bad row')} skipped`,
    dataset !== null && `data set "${dataset}"`,
    counts.markets > 0 && countOf(counts.markets, 'market'),
    counts.sources > 0 && countOf(counts.sources, 'source'),
    counts.amendedEvents > 0 && `${countOf(counts.amendedEvents, 'event')} amended`,
    counts.correctedOutcomes > 0 && `${countOf(counts.correctedOutcomes, 'outcome')} corrected`,
    forecasters.length > 0 && `forecasts by ${forecasters.join(', ')}`,
  ].filter((fact) => fact !== false);
}
