import type { ScoreRow } from '../../../../shared/contract/scores.ts';
import type { Figure } from '../../../charts/figure.ts';
import { forestFigure } from '../../../charts/forest.ts';
import type { Marker } from '../../../state/markers.ts';

const INTERVALS = [
  ['brier', 'brier', 'brierInterval'],
  ['ece', 'ece', 'eceInterval'],
  ['return', 'averageReturn', 'averageReturnInterval'],
  ['brier_vs_market', 'brierVsMarket', 'brierVsMarketInterval'],
] as const;

function tableOf(rows: ScoreRow[]): ReturnType<Figure['table']> {
  const scores = INTERVALS.flatMap(([name]) => [name, `${name}_low`, `${name}_high`]);
  return [
    ['forecaster', 'provenance', 'events', 'probabilities', ...scores, 'verdict'],
    ...rows.map((row) => [
      row.label,
      row.provenance,
      row.events,
      row.probabilities,
      ...INTERVALS.flatMap(([, score, interval]) => [row[score], ...(row[interval] ?? [null, null])]),
      row.verdict,
    ]),
  ];
}

/** The picture shows the gaps to the market, and the table holds every score. Null if no row has a gap. */
export function gapFigure(title: string, rows: ScoreRow[], markerOf: (name: string) => Marker): Figure | null {
  const gaps = rows.flatMap(({ verdict, forecaster, label, brierVsMarket: value, brierVsMarketInterval: interval }) =>
    verdict === null || value === null
      ? []
      : {
          label: verdict === 'tooFew' ? `${label}, provisional` : label,
          marker: markerOf(forecaster),
          value,
          interval,
        },
  );
  if (gaps.length === 0) return null;
  return forestFigure({ title, table: () => tableOf(rows) }, 'Brier minus the market’s (below 0 beats it)', gaps);
}
