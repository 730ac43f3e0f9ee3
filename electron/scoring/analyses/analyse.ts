import type { Analysed, AnalysedRow, Leaning } from '../../../shared/contract/analysis.ts';
import { rowIdentity, type ScoreSettings } from '../../../shared/contract/scores.ts';
import { type Interval, type Resample } from '../../../shared/scoring/bootstrap.ts';
import { MIN_EVENTS, SAME_SCORE } from '../../../shared/scoring/verdict.ts';
import { resamplerOf, type Source } from '../table/kept.ts';
import { MARKET, type Row } from '../table/rows.ts';
import { select } from '../table/select.ts';

export function isMarket({ identity }: Row): boolean {
  return identity.forecasterId === MARKET;
}

function inReadingOrder(a: Row, b: Row): number {
  const order = rowIdentity.shape.provenance.options;
  return (
    order.indexOf(a.identity.provenance) - order.indexOf(b.identity.provenance) ||
    Number(isMarket(a)) - Number(isMarket(b)) ||
    a.identity.label.localeCompare(b.identity.label, 'en')
  );
}

/** The rows that have anything to score: by provenance, then by name, with the market last. */
export function selectRows(db: Source, settings: ScoreSettings): Analysed<Row> {
  const { rows, excluded } = select(db, settings);
  return { settings, excluded, rows: rows.filter(({ answers }) => answers.length > 0).sort(inReadingOrder) };
}

/** Measures each row by itself, so that provenances are never pooled. A row with nothing to measure is dropped. */
export function measureRows<Measures extends object>(
  db: Source,
  selection: Analysed<Row>,
  measure: (row: Row, resample: Resample) => Measures | null,
): Analysed<AnalysedRow & Measures> {
  const resample = resamplerOf(db, selection.settings.seed);
  const rows = selection.rows.flatMap((row, done) => {
    db.report?.({ stage: 'Measuring', done, total: selection.rows.length });
    const measures = measure(row, resample);
    return measures ? [{ ...row.identity, flags: row.flags.counts(), ...measures }] : [];
  });
  return { ...selection, rows };
}

/** Whether the whole interval lies to one side of the values that count as no lean. */
export function leaningOf(interval: Interval | null, events: number, [low, high]: Interval): Leaning {
  if (events < MIN_EVENTS || !interval) return 'tooFew';
  if (interval[0] > high + SAME_SCORE) return 'above';
  return interval[1] < low - SAME_SCORE ? 'below' : 'unclear';
}
