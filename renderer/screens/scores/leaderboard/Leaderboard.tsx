import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { memo, type ReactElement } from 'react';
import type { Leaderboard as Board } from '../../../../shared/contract/scores.ts';
import { leaderboardTable } from '../../../../shared/presentation/score-tables.ts';
import { BRIER_CONVENTION, INTERVAL_NOTE, NORMALIZED_RETURN_NOTE } from '../../../../shared/scoring/wording.ts';
import { Button } from '../../../components/Button.tsx';
import { Panel } from '../../../components/Layout.tsx';
import { LeftOut } from '../../../components/LeftOut.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { SaveTable } from '../../../components/SaveTable.tsx';
import { Loaded, Updating } from '../../../components/States.tsx';
import { api } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { DerivedButton } from '../DerivedDialog.tsx';
import { NothingToScore } from '../ScoreFilters.tsx';
import { Standings } from './Standings.tsx';

/** Not drawn again as a filter changes, which would hold back the request for the new scores. */
const Tables = memo(function Tables({ board: { rows, settings } }: { board: Board }): ReactElement[] {
  return [...Map.groupBy(rows, ({ provenance }) => provenance)].map(([provenance, own]) => (
    <Standings key={provenance} provenance={provenance} rows={own} settings={settings} />
  ));
});

export function Leaderboard(): ReactElement {
  const input = useFilters(({ scores }) => scores);
  const query = useQuery(api.scores.leaderboard.queryOptions({ input, placeholderData: keepPreviousData }));
  return (
    <Panel
      about="Each forecaster beside the market, and whether the gap can be told from luck."
      actions={
        <div className="row">
          <DerivedButton />
          {query.isSuccess && query.data.rows.length > 0 && <SaveTable table={leaderboardTable(query.data)} />}
        </div>
      }
    >
      <Loaded query={query} what="scores">
        {({ rows, excluded, settings }) => (
          <Updating isOutdated={query.isPlaceholderData}>
            {rows.length === 0 && <NothingToScore />}
            {rows.length > 0 && rows.every(({ provenance }) => provenance === 'none') && (
              <Notice action={<Button to={{ screen: 'events' }}>Go to events</Button>}>
                Only the market has a score here. To set a forecaster beside it, ask a model or import its forecasts.
              </Notice>
            )}
            {query.data && <Tables board={query.data} />}
            <LeftOut excluded={excluded} hasScores={rows.length > 0} />
            <p className="muted small">
              {BRIER_CONVENTION} {INTERVAL_NOTE} {settings.baseline === 'normalized' && NORMALIZED_RETURN_NOTE}
            </p>
          </Updating>
        )}
      </Loaded>
    </Panel>
  );
}
