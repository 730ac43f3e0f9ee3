import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { countOf } from '../../../../shared/model/format.ts';
import { conservatismSheet } from '../../../../shared/presentation/analysis/conservatism.ts';
import { againstMarketFigure } from '../../../charts/against-market.ts';
import { api } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { useMarkers } from '../../../state/markers.ts';
import { DiagramCard } from './FigureCard.tsx';
import { Sections } from './Sections.tsx';
import { SheetCard } from './SheetCard.tsx';

export function ConservatismTab(): ReactElement {
  const settings = useFilters(({ scores }) => scores);
  const markerOf = useMarkers();
  const query = useQuery(
    api.analysis.conservatism.queryOptions({ input: { settings }, placeholderData: keepPreviousData }),
  );
  return (
    <Sections query={query} what="forecasts and prices" needsPrices>
      {(result) => (
        <>
          <SheetCard result={result} sheetOf={conservatismSheet} />
          <div className="diagrams">
            {result.rows.map(
              (row) =>
                row.onYes && (
                  <DiagramCard
                    key={row.row}
                    row={row}
                    settings={result.settings}
                    height={360}
                    about={`Markets that resolved YES, in ${countOf(row.onYes.gap.events, 'event')}`}
                    figure={againstMarketFigure(row, markerOf(row.forecaster))}
                    behindOf={({ index }) => {
                      const point = row.points[index];
                      return point && { row, part: { kind: 'cell', cell: point.cell } };
                    }}
                  />
                ),
            )}
          </div>
        </>
      )}
    </Sections>
  );
}
