import { memo, type ReactElement } from 'react';
import type { FirstScores } from '../../../../shared/contract/scores.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { leaderboardTable } from '../../../../shared/presentation/score-tables.ts';
import { BRIER_CONVENTION, NORMALIZED_RETURN_NOTE } from '../../../../shared/scoring/wording.ts';
import { Button } from '../../../components/Button.tsx';
import { Panel } from '../../../components/Layout.tsx';
import { LeftOut } from '../../../components/LeftOut.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { SaveTable } from '../../../components/SaveTable.tsx';
import { Loaded } from '../../../components/States.tsx';
import { Updating } from '../../../components/Updating.tsx';
import { api, client } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { go } from '../../../state/navigation.ts';
import { DerivedButton } from '../DerivedDialog.tsx';
import { NothingToScore } from '../NothingToScore.tsx';
import { useInStages } from '../use-in-stages.ts';
import { Standings } from './Standings.tsx';

/** Not drawn again as a filter changes, which would hold back the request for the new scores. */
const Tables = memo(function Tables({ board: { rows, settings, pending } }: { board: FirstScores }): ReactElement[] {
  return [...Map.groupBy(rows, ({ provenance }) => provenance)].map(([provenance, own]) => (
    <Standings key={provenance} provenance={provenance} rows={own} settings={settings} isPending={pending} />
  ));
});

export function Leaderboard(): ReactElement {
  const input = useFilters(({ scores }) => scores);
  const query = useInStages(
    api.scores.first.queryKey({ input }),
    (options) => client.scores.first(input, options),
    (options) => client.scores.leaderboard(input, options),
  );
  return (
    <Panel
      about="Each forecaster beside the market, and whether the gap can be told from luck."
      actions={
        <div className="row">
          <DerivedButton />
          {query.isSuccess && query.data.rows.length > 0 && (
            <div className={query.data.pending ? 'outdated' : undefined} inert={query.data.pending}>
              <SaveTable table={leaderboardTable(query.data)} />
            </div>
          )}
        </div>
      }
    >
      <Loaded query={query} what="scores">
        {({ rows, excluded, settings }) => (
          <Updating isOutdated={query.isPlaceholderData}>
            {rows.length === 0 && <NothingToScore />}
            {rows.length > 0 && rows.every(({ provenance }) => provenance === 'none') && (
              <Notice action={<Button onPress={() => go({ screen: 'events' })}>Go to events</Button>}>
                Only the market has a score here. To set a forecaster beside it, ask a model or import its forecasts.
              </Notice>
            )}
            {query.data && <Tables board={query.data} />}
            <LeftOut excluded={excluded} hasScores={rows.length > 0} />
            <p className="muted small">
              {BRIER_CONVENTION} Under each score is its 95% interval, from {formatCount(settings.draws)} bootstrap
              draws over events. {settings.baseline === 'normalized' && NORMALIZED_RETURN_NOTE}
            </p>
          </Updating>
        )}
      </Loaded>
    </Panel>
  );
}
