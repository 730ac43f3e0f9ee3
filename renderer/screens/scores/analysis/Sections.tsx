import type { UseQueryResult } from '@tanstack/react-query';
import { Scale } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Analysed } from '../../../../shared/contract/analysis.ts';
import { Caveats, LeftOut } from '../../../components/LeftOut.tsx';
import { STANDINGS } from '../../../components/Standing.tsx';
import { Loaded, Updating } from '../../../components/States.tsx';
import { NothingToScore } from '../NothingToScore.tsx';

interface Props<Result> {
  query: UseQueryResult<Result>;
  what: string;
  /** It shows nothing without prices, and says so. */
  needsPrices?: boolean;
  /** What follows the sections, and is the same for every provenance. */
  after?: (result: Result) => ReactNode;
  children: (own: Result, provenance: string) => ReactNode;
}

function NoPrices(): ReactElement {
  return (
    <NothingToScore icon={Scale} title="Nothing to set against a price yet">
      This takes resolved forecasts that were made beside a fresh market price. Forecast events from a market, or import
      a table with a price column.
    </NothingToScore>
  );
}

/** An analysis, with a section for each provenance, as they are never pooled. */
export function Sections<Result extends Analysed>({
  query,
  what,
  needsPrices,
  after,
  children,
}: Props<Result>): ReactElement {
  return (
    <Loaded query={query} what={what}>
      {(result) => (
        <Updating isOutdated={query.isPlaceholderData}>
          {result.rows.length === 0 && (needsPrices ? <NoPrices /> : <NothingToScore />)}
          {[...Map.groupBy(result.rows, (row) => row.provenance)].map(([provenance, rows]) => {
            const { title, meaning } = STANDINGS[provenance];
            return (
              <section key={provenance} className="stack" aria-label={title}>
                <div className="row">
                  <h2>{title}</h2>
                  <span className="muted small">{meaning}</span>
                </div>
                {children({ ...result, rows }, title.toLowerCase())}
                <Caveats rows={rows} />
              </section>
            );
          })}
          {after?.(result)}
          <LeftOut excluded={result.excluded} hasScores={result.rows.length > 0} />
        </Updating>
      )}
    </Loaded>
  );
}
