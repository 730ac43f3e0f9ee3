import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { skillSheet } from '../../../../shared/presentation/analysis/skill.ts';
import { groupedFigure } from '../../../charts/grouped.ts';
import { withLooks } from '../../../charts/looks.ts';
import { api } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { useMarkers } from '../../../state/markers.ts';
import { FigureCard } from './FigureCard.tsx';
import { Sections } from './Sections.tsx';
import { SheetCard } from './SheetCard.tsx';

export function SkillTab(): ReactElement {
  const settings = useFilters(({ scores }) => scores);
  const markerOf = useMarkers();
  const query = useQuery(api.analysis.skill.queryOptions({ input: { settings }, placeholderData: keepPreviousData }));
  return (
    <Sections query={query} what="the scores">
      {(result, provenance) => {
        // Pools share no event, so only the first can stand on one axis.
        const series = withLooks(result.rows, markerOf).flatMap(({ look, brier, adjusted }) =>
          adjusted?.pool === 1
            ? {
                look,
                estimates: [
                  brier,
                  { mean: adjusted.score, interval: adjusted.interval, events: adjusted.sharedEvents },
                ],
              }
            : [],
        );
        return (
          <>
            <SheetCard result={result} sheetOf={skillSheet} />
            {series.length > 0 && (
              <FigureCard
                result={result}
                figure={groupedFigure({
                  title: `Brier before and after adjusting for difficulty, ${provenance}`,
                  groups: ['On its own events', 'Adjusted to everyone’s events'],
                  valueAxis: 'Brier (lower is better)',
                  series,
                })}
                behindOf={(point) => {
                  const row = result.rows.find((one) => one.row === point.series);
                  return row && { row, part: { kind: 'all' } };
                }}
              />
            )}
          </>
        );
      }}
    </Sections>
  );
}
