import type { ScoreRow } from '../../../shared/contract/scores.ts';
import { type DotRow, dotPlot, type Scale } from '../../charts/dot-plot.ts';
import type { Figure } from '../../charts/figure.ts';
import type { Marker } from '../../charts/markers.ts';

export function gapRow(row: ScoreRow, marker: Marker): DotRow {
  if (row.verdict === null || row.brierVsMarket === null) return { band: null, tick: null, dots: [] };
  return {
    band: row.brierVsMarketInterval,
    tick: null,
    dots: [{ id: row.row, name: row.label, marker, value: row.brierVsMarket }],
  };
}

const INTERVALS = [
  ['brier', 'brier', 'brierInterval'],
  ['ece', 'ece', 'eceInterval'],
  ['return', 'averageReturn', 'averageReturnInterval'],
  ['brier_vs_market', 'brierVsMarket', 'brierVsMarketInterval'],
] as const;

/** The picture shows the gaps to the market; the table holds every score. */
export function gapFigure(title: string, rows: ScoreRow[], scale: Scale, markerOf: (name: string) => Marker): Figure {
  const table: Figure['table'] = () => [
    [
      'forecaster',
      'provenance',
      'events',
      'probabilities',
      ...INTERVALS.flatMap(([name]) => [name, `${name}_low`, `${name}_high`]),
      'verdict',
    ],
    ...rows.map((row) => [
      row.label,
      row.provenance,
      row.events,
      row.probabilities,
      ...INTERVALS.flatMap(([, score, interval]) => [row[score], ...(row[interval] ?? [null, null])]),
      row.verdict,
    ]),
  ];
  const compared = rows.filter(({ verdict }) => verdict !== null);
  return dotPlot(
    { title, table },
    compared.map((row) => ({ ...gapRow(row, markerOf(row.forecaster)), label: row.label })),
    scale,
  );
}
