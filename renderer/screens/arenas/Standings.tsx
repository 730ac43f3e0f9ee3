import { Trophy } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ChallengeStandings } from '../../../shared/contract/arenas.ts';
import { describeRanking } from '../../../shared/presentation/challenge-records.ts';
import { SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { Select } from '../../components/Fields.tsx';
import { Card, Page } from '../../components/Layout.tsx';
import { Empty, Query } from '../../components/States.tsx';
import { Table } from '../../components/Table.tsx';
import { api } from '../../state/api.ts';
import { replace } from '../../state/navigation.ts';
import { ScoreTable } from '../scores/leaderboard/Leaderboard.tsx';
import { recordColumns } from '../scores/leaderboard/TrackRecords.tsx';

function Challenges({ shape, records }: ChallengeStandings[number]): ReactElement {
  const title = `${SHAPE_NAMES[shape]} challenges`;
  return (
    <Card title={title} about={describeRanking(shape, records)} flush>
      <Table label={title} columns={recordColumns(shape, records, false)} rows={records} />
    </Card>
  );
}

export function Standings({ name }: { name: string }): ReactElement {
  const input = { name };
  return (
    <Query of={api.arenas.standings.queryOptions({ input })} what="the standings">
      {(board) => (
        <Query of={api.arenas.challengeStandings.queryOptions({ input })} what="the standings">
          {(tables) => {
            const hasMarkets = board?.rows.some(({ events }) => events > 0);
            return hasMarkets || tables.length > 0 ? (
              <div className="stack">
                {board && hasMarkets && (
                  <Card title="Markets" flush>
                    <ScoreTable label="Standings on markets" rows={board.rows} settings={board.settings} />
                  </Card>
                )}
                {tables.map((table) => (
                  <Challenges key={table.shape} {...table} />
                ))}
              </div>
            ) : (
              <Empty icon={Trophy} title="No standings yet">
                They appear as its markets resolve and its challenges are answered.
              </Empty>
            );
          }}
        </Query>
      )}
    </Query>
  );
}

/** All that a reader or a forecaster is shown of the arenas. */
export function StandingsPage({ arena }: { arena?: string }): ReactElement {
  const none = (
    <Empty icon={Trophy} title="No arena yet">
      Its standings appear here once an owner has started one.
    </Empty>
  );
  return (
    <Page title="Arenas">
      <Query of={api.arenas.names.queryOptions()} what="the arenas" empty={none}>
        {(names) => {
          const name = names.find((one) => one === arena) ?? names[0] ?? '';
          return (
            <>
              <div className="row">
                <Select
                  label="Arena"
                  layout="inline"
                  value={name}
                  onChange={(id) => replace({ screen: 'arenas', id })}
                  choices={names.map((one) => [one, one])}
                />
              </div>
              <Standings name={name} />
            </>
          );
        }}
      </Query>
    </Page>
  );
}
