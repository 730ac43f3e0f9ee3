import type { ReactElement } from 'react';
import { formatFixed, formatSigned } from '../../../shared/model/format.ts';
import { withoutOverrides } from '../../../shared/model/overrides.ts';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { type Lens, type Pointer, pointingAt } from './lens.ts';
import { gapOf, type Said, type ShownEvent } from './round.ts';

interface Distance extends Pick<Said, 'id' | 'forecaster' | 'label'> {
  mean: number;
  widest: { market: number; label: string; gap: number };
}

export function forecasterColumn<Row extends Pick<Said, 'forecaster' | 'label'>>(pointer: Pointer): Column<Row> {
  return {
    header: 'Forecaster',
    cell: ({ forecaster, label }) => (
      <button type="button" className="link inherit whole-cell" {...pointingAt(pointer, label)}>
        <Forecaster name={forecaster} label={withoutOverrides(label)} />
      </button>
    ),
  };
}

function distanceOf(event: ShownEvent, forecast: Said): Distance | [] {
  const gaps = event.markets.flatMap(({ label }, market) => {
    const gap = gapOf(event, forecast, market);
    return gap === null ? [] : { market, label, gap };
  });
  const [widest] = gaps.sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap));
  if (!widest || forecast.standing === 'late') return [];
  return { ...forecast, widest, mean: gaps.reduce((sum, { gap }) => sum + Math.abs(gap), 0) / gaps.length };
}

/** Who disagrees with the market, and where. Absent until a forecast has a price beside it. */
export function Distances({ lens, pointer }: { lens: Lens; pointer: Pointer }): ReactElement | null {
  const rows = lens.forecasts.flatMap((forecast) => distanceOf(lens.event, forecast)).sort((a, b) => b.mean - a.mean);
  if (rows.length === 0) return null;
  const columns: Column<Distance>[] = [
    forecasterColumn(pointer),
    {
      header: 'Mean gap',
      meaning:
        'How far its probabilities are from the prices of its own round, in points: the mean over the markets that have both.',
      right: true,
      width: 80,
      cell: ({ mean }) => <span className="strong">{formatFixed(mean * 100, 1)}</span>,
    },
    {
      header: 'Widest',
      width: '40%',
      cell: ({ widest: { label, gap } }) => (
        <span className="row">
          <span className="clip grow" title={label}>
            {label}
          </span>
          {formatSigned(gap * 100, 1)}
        </span>
      ),
    },
  ];
  return (
    <Card flush title="Against the market" about="Furthest first">
      <Table
        label="Against the market"
        columns={columns}
        rows={rows}
        keyOf={({ id }) => id}
        minWidth={320}
        maxHeight={rows.length > 7 ? 290 : undefined}
        onOpen={({ id, widest }) => {
          lens.chooseMarket(widest.market);
          lens.openForecast(id);
        }}
      />
    </Card>
  );
}
