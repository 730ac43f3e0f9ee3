import { Trophy } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ChallengeStandings } from '../../../shared/contract/arenas.ts';
import { describeRanking } from '../../../shared/presentation/challenge-records.ts';
import { SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { Card } from '../../components/Layout.tsx';
import { Empty, Query } from '../../components/States.tsx';
import { Table } from '../../components/Table.tsx';
import { api } from '../../state/api.ts';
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
