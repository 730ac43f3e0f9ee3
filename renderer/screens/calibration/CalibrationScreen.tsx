import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { Page } from '../../components/Layout.tsx';
import { STANDINGS } from '../../components/Standing.tsx';
import { Loaded } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { LeftOut, NothingToScore } from '../scores/LeftOut.tsx';
import { ScoreFilters } from '../scores/ScoreFilters.tsx';
import { Diagram } from './Diagram.tsx';

export function CalibrationScreen(): ReactElement {
  const input = useFilters(({ scores }) => scores);
  const query = useQuery(api.scores.calibration.queryOptions({ input, placeholderData: keepPreviousData }));
  return (
    <Page
      title="Calibration"
      about="When a forecaster says 70%, does it happen 70% of the time? On the dashed line it does. Click a point for its forecasts."
    >
      <ScoreFilters />
      <Loaded query={query} what="calibration">
        {({ rows, excluded }) => (
          <div className={query.isPlaceholderData ? 'stack outdated' : 'stack'} aria-busy={query.isPlaceholderData}>
            {rows.length === 0 && <NothingToScore />}
            {Object.entries(STANDINGS).map(([provenance, { title, meaning }]) => {
              const own = rows.filter((row) => row.provenance === provenance);
              return (
                own.length > 0 && (
                  <section key={provenance} className="stack" aria-label={title}>
                    <div className="row">
                      <h2>{title}</h2>
                      <span className="muted small">{meaning}</span>
                    </div>
                    <div className="diagrams">
                      {own.map((row) => (
                        <Diagram key={row.row} row={row} />
                      ))}
                    </div>
                  </section>
                )
              );
            })}
            <LeftOut excluded={excluded} />
            <p className="muted small">
              Bands are 95% intervals for how often each bin came true. Where a band covers the dashed line, the gap
              could be chance.
            </p>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
