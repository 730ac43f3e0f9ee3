import { Trophy } from 'lucide-react';
import type { ReactElement } from 'react';
import type { ChallengeStandings } from '../../../shared/contract/arenas.ts';
import type { Leaderboard, ScoreRow } from '../../../shared/contract/scores.ts';
import { describeRanking } from '../../../shared/presentation/challenge-records.ts';
import { SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { LEADERBOARD, rankColumn } from '../../../shared/presentation/score-tables.ts';
import { RowName } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { Empty, Query } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { api } from '../../state/api.ts';
import { VerdictCell } from '../scores/leaderboard/cells.tsx';
import { recordColumns } from '../scores/leaderboard/TrackRecords.tsx';

const COLUMNS: Column<ScoreRow>[] = [
  { header: 'Forecaster', cell: (row) => <RowName row={row} /> },
  LEADERBOARD.events,
  LEADERBOARD.coverage,
  LEADERBOARD.brier,
  LEADERBOARD.gap,
];

function Markets({ board }: { board: Leaderboard }): ReactElement {
  return (
    <Card title="Markets" flush>
      <Table
        label="Standings on markets"
        columns={[
          { ...rankColumn(board.rows), header: '#', right: false, width: 46 },
          ...COLUMNS,
          { ...LEADERBOARD.verdict, cell: (row) => <VerdictCell row={row} settings={board.settings} /> },
        ]}
        rows={board.rows}
        minWidth={720}
      />
    </Card>
  );
}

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
                {board && hasMarkets && <Markets board={board} />}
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
