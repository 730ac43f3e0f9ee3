import { List } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { binName } from '../../../shared/analysis/reliability.ts';
import type { ReliabilityRow } from '../../../shared/contract/analysis.ts';
import { countOf, formatFixed } from '../../../shared/format.ts';
import { MIN_EVENTS } from '../../../shared/scoring/verdict.ts';
import { useMarkers } from '../../charts/markers.ts';
import { corpFigure, partAt, reliabilityFigure } from '../../charts/reliability.ts';
import { ActionMenu } from '../../components/Menus.tsx';
import { BehindDialog } from '../analysis/BehindDialog.tsx';
import { Panel } from '../analysis/FigureCard.tsx';
import { Metric } from '../scores/Metric.tsx';

export function Diagram({ row, isCorp }: { row: ReliabilityRow; isCorp: boolean }): ReactElement {
  const markerOf = useMarkers();
  const figure = useMemo(
    () => (isCorp ? corpFigure : reliabilityFigure)(row, markerOf(row.forecaster)),
    [row, isCorp, markerOf],
  );
  const [bin, setBin] = useState<number>();
  return (
    <>
      <Panel
        row={row}
        figure={figure}
        height={390}
        about={
          <>
            <Metric name="ece" /> {formatFixed(row.ece, 4)}, noise floor {formatFixed(row.eceFloor, 3)} ·{' '}
            {countOf(row.events, 'event')}
            {row.events < MIN_EVENTS && ' · provisional'}
          </>
        }
        actions={
          <ActionMenu
            label="Forecasts by bin"
            icon={List}
            actions={row.points.map((point) => [`${binName(point.bin)} (${point.count})`, () => setBin(point.bin)])}
          />
        }
        behindOf={({ series, index }) => {
          const part = partAt(row, series, index);
          return part && { row, part };
        }}
      />
      {bin !== undefined && (
        <BehindDialog behind={{ row, part: { kind: 'bin', bin } }} onClose={() => setBin(undefined)} />
      )}
    </>
  );
}
