import { WORKER_BYTES } from '../../electron/questions/imports/rows/text.ts';

/** The rows of 20 events, in enough bytes for a worker thread to read them. */
export function largeRows() {
  const rationale = 'x'.repeat(WORKER_BYTES / 20_000);
  return Array.from({ length: 20_000 }, (_, row) =>
    [
      `e${Math.floor(row / 1000)}`,
      `m${row % 100}`,
      `f${Math.floor(row / 100) % 10}`,
      (row % 997) / 1000,
      rationale,
    ].join(),
  );
}

export const largeTable = (rows = largeRows()) =>
  ['event,market,forecaster,probability,rationale', ...rows].join('\r\n');
