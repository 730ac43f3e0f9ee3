import type { ReactElement, ReactNode } from 'react';
import type { Analysed, AnalysedRow } from '../../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../../shared/contract/scores.ts';
import { Chart, type ChartPoint } from '../../../charts/Chart.tsx';
import type { Figure } from '../../../charts/figure.ts';
import { Legend, useDrawn } from '../../../charts/Legend.tsx';
import { SaveFigure } from '../../../charts/SaveFigure.tsx';
import type { SeriesFigure } from '../../../charts/series.ts';
import { smallPrint } from '../../../components/caveats.ts';
import { Forecaster } from '../../../components/Forecaster.tsx';
import { Card } from '../../../components/Layout.tsx';
import { type Behind, showBehind } from '../BehindDialog.tsx';

interface Opening {
  behindOf: (point: ChartPoint) => Behind | undefined;
}

interface CardProps extends Opening {
  figure: SeriesFigure;
  result: Pick<Analysed, 'settings' | 'rows'>;
  actions?: ReactNode;
}

/** A chart of several forecasters, across the page. */
export function FigureCard({ figure, result, actions, behindOf }: CardProps): ReactElement {
  const drawn = useDrawn(figure);
  const rows = result.rows.filter(({ row }) => drawn.looks.some(({ id }) => id === row));
  return (
    <Card
      flush
      title={figure.title}
      actions={
        <>
          {actions}
          <SaveFigure figure={drawn} notes={smallPrint(result.settings, rows)} />
        </>
      }
    >
      <Chart figure={drawn} height={figure.height} onPoint={(point) => showBehind(behindOf(point))} />
      <Legend figure={figure} />
    </Card>
  );
}

interface DiagramCardProps extends Opening {
  figure: Figure;
  row: AnalysedRow;
  settings: ScoreSettings;
  about: ReactNode;
  actions?: ReactNode;
  height: number;
}

/** A chart of one forecaster, in a grid of its like. */
export function DiagramCard({ row, settings, about, actions, behindOf, ...chart }: DiagramCardProps): ReactElement {
  return (
    <figure className="card diagram" aria-label={row.label}>
      <header className="row">
        <div className="grow">
          <h3 className="row">
            <Forecaster name={row.forecaster} label={row.label} />
          </h3>
          <p className="muted small numeric">{about}</p>
        </div>
        {actions}
        <SaveFigure figure={chart.figure} notes={smallPrint(settings, [row])} />
      </header>
      <Chart {...chart} isLazy onPoint={(point) => showBehind(behindOf(point))} />
    </figure>
  );
}
