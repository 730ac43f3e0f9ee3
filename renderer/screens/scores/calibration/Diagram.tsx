import { List } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import type { BinnedRow, ReliabilityRow } from '../../../../shared/contract/analysis.ts';
import type { ScoreSettings } from '../../../../shared/contract/scores.ts';
import { countOf, formatCount, formatFixed } from '../../../../shared/model/format.ts';
import { binName } from '../../../../shared/presentation/analysis/reliability.ts';
import { LEADERBOARD } from '../../../../shared/presentation/score-tables.ts';
import { MIN_EVENTS } from '../../../../shared/scoring/verdict.ts';
import { corpFigure, partAt, reliabilityFigure } from '../../../charts/reliability.ts';
import { Explain } from '../../../components/Badge.tsx';
import { ActionMenu } from '../../../components/Menus.tsx';
import { useMarkers } from '../../../state/markers.ts';
import { DiagramCard } from '../analysis/FigureCard.tsx';
import { showBehind } from '../BehindDialog.tsx';

interface Props {
  row: BinnedRow | ReliabilityRow;
  settings: ScoreSettings;
  isCorp: boolean;
}

export function Diagram({ row, settings, isCorp }: Props): ReactElement {
  const markerOf = useMarkers();
  const figure = useMemo(
    () =>
      isCorp && 'steps' in row
        ? corpFigure(row, markerOf(row.forecaster))
        : reliabilityFigure(row, markerOf(row.forecaster)),
    [row, isCorp, markerOf],
  );
  return (
    <DiagramCard
      row={row}
      settings={settings}
      figure={figure}
      height={390}
      about={
        <>
          <Explain text={LEADERBOARD.ece.meaning}>ECE</Explain> {formatFixed(row.ece, 4)},{' '}
          <Explain text="The ECE that a perfectly calibrated forecaster would get by chance, on average, with these same probabilities.">
            noise floor
          </Explain>{' '}
          {'eceFloor' in row ? formatFixed(row.eceFloor, 3) : '…'} · {countOf(row.events, 'event')}
          {row.events < MIN_EVENTS && ' · provisional'}
        </>
      }
      actions={
        <ActionMenu
          label="Forecasts by bin"
          icon={List}
          actions={row.points.map((point) => [
            `${binName(point.bin)} (${formatCount(point.count)})`,
            () => showBehind({ row, part: { kind: 'bin', bin: point.bin } }),
          ])}
        />
      }
      behindOf={({ series, index }) => {
        const part = partAt(row, series, index);
        return part && { row, part };
      }}
    />
  );
}
