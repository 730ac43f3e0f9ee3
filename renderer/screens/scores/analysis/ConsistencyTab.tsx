import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { consistencySheet } from '../../../../shared/presentation/analysis/consistency.ts';
import { groupedFigure } from '../../../charts/grouped.ts';
import { withLooks } from '../../../charts/looks.ts';
import { api } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { useMarkers } from '../../../state/markers.ts';
import { FigureCard } from './FigureCard.tsx';
import { Sections } from './Sections.tsx';
import { SheetCard } from './SheetCard.tsx';
import { Structures } from './Structures.tsx';

export function ConsistencyTab(): ReactElement {
  const settings = useFilters(({ scores }) => scores);
  const markerOf = useMarkers();
  const query = useQuery(
    api.analysis.consistency.queryOptions({ input: { settings }, placeholderData: keepPreviousData }),
  );
  return (
    <Sections
      query={query}
      what="consistency"
      after={({ structures, rows }) => rows.length > 0 && <Structures structures={structures} />}
    >
      {(result, provenance) => (
        <>
          <SheetCard result={result} sheetOf={consistencySheet} />
          {result.rows.some((row) => row.exclusive ?? row.nested) && (
            <FigureCard
              result={result}
              figure={groupedFigure({
                title: `Logical consistency, ${provenance}`,
                groups: ['Exclusive: probabilities sum to 1', 'Nested: adjacent pairs in order'],
                valueAxis: 'Share that is consistent',
                scale: 'share',
                series: withLooks(result.rows, markerOf).map(({ look, exclusive, nested }) => ({
                  look,
                  estimates: [exclusive, nested],
                })),
              })}
              behindOf={({ series, index }) => {
                const row = result.rows.find((one) => one.row === series);
                return row && { row, part: { kind: 'inconsistent', structure: index === 0 ? 'exclusive' : 'nested' } };
              }}
            />
          )}
        </>
      )}
    </Sections>
  );
}
