import { List } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { CalibrationRow } from '../../../shared/contract/scores.ts';
import { countOf, formatFixed } from '../../../shared/format.ts';
import { MIN_EVENTS } from '../../../shared/scoring/verdict.ts';
import { Chart } from '../../charts/Chart.tsx';
import { useMarkers } from '../../charts/markers.ts';
import { binName, reliabilityFigure } from '../../charts/reliability.ts';
import { SaveFigure } from '../../charts/SaveFigure.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { ActionMenu } from '../../components/Menus.tsx';
import { Metric } from '../scores/Metric.tsx';
import { ProbabilitiesDialog } from '../scores/ProbabilitiesDialog.tsx';

export function Diagram({ row }: { row: CalibrationRow }): ReactElement {
  const markerOf = useMarkers();
  const figure = useMemo(() => reliabilityFigure(row, markerOf(row.forecaster)), [row, markerOf]);
  const [bin, setBin] = useState<number>();
  return (
    <figure className="card diagram" aria-label={row.label}>
      <header className="row" style={{ gap: 0, minHeight: 52 }}>
        <div className="grow">
          <h3 className="row">
            <Forecaster name={row.forecaster} label={row.label} />
          </h3>
          <p className="muted small numeric">
            <Metric name="ece" /> {formatFixed(row.ece, 4)} ·{' '}
            {countOf(row.probabilities, 'probability', 'probabilities')}, {countOf(row.events, 'event')}
            {row.events < MIN_EVENTS && ' · provisional'}
          </p>
        </div>
        <ActionMenu
          label="Forecasts by bin"
          icon={List}
          actions={row.points.map((point) => [`${binName(point.bin)} (${point.count})`, () => setBin(point.bin)])}
        />
        <SaveFigure figure={figure} />
      </header>
      <Chart figure={figure} height={390} onPoint={({ index }) => setBin(row.points[index]?.bin)} />
      {bin !== undefined && <ProbabilitiesDialog row={row} bin={bin} onClose={() => setBin(undefined)} />}
    </figure>
  );
}
