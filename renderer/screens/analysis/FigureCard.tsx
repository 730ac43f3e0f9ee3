import { type ReactElement, type ReactNode, useState } from 'react';
import type { RowIdentity } from '../../../shared/contract/scores.ts';
import { Chart, type ChartPoint } from '../../charts/Chart.tsx';
import type { Figure } from '../../charts/figure.ts';
import { SaveFigure } from '../../charts/SaveFigure.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { type Behind, BehindDialog } from './BehindDialog.tsx';

interface Props {
  figure: Figure;
  behindOf: (point: ChartPoint) => Behind | undefined;
}

function OpeningChart({ figure, behindOf, height }: Props & { height: number }): ReactElement {
  const [behind, setBehind] = useState<Behind>();
  return (
    <>
      <Chart figure={figure} height={height} onPoint={(point) => setBehind(behindOf(point))} />
      {behind && <BehindDialog behind={behind} onClose={() => setBehind(undefined)} />}
    </>
  );
}

/** A chart of several forecasters, across the page. */
export function FigureCard({ actions, ...chart }: Props & { actions?: ReactNode }): ReactElement {
  return (
    <Card
      flush
      title={chart.figure.title}
      actions={
        <>
          {actions}
          <SaveFigure figure={chart.figure} />
        </>
      }
    >
      <OpeningChart {...chart} height={chart.figure.size.height - 110} />
    </Card>
  );
}

/** A chart of one forecaster, in a grid of its like. */
export function Panel({
  row,
  about,
  actions,
  height,
  ...chart
}: Props & { row: RowIdentity; about: ReactNode; actions?: ReactNode; height: number }): ReactElement {
  return (
    <figure className="card diagram" aria-label={row.label}>
      <header className="row" style={{ gap: 0, minHeight: 52 }}>
        <div className="grow">
          <h3 className="row">
            <Forecaster name={row.forecaster} label={row.label} />
          </h3>
          <p className="muted small numeric">{about}</p>
        </div>
        {actions}
        <SaveFigure figure={chart.figure} />
      </header>
      <OpeningChart {...chart} height={height} />
    </figure>
  );
}
