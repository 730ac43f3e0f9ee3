import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ScoreRow } from '../../../shared/contract/scores.ts';
import { formatFixed, formatSigned } from '../../../shared/format.ts';
import { describeCounts, EXCLUSIONS } from '../../../shared/scoring/wording.ts';
import { Button } from '../../components/Button.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { STANDINGS } from '../../components/Standing.tsx';
import { Loaded } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { Metric } from '../scores/Metric.tsx';

const COLUMNS: Column<ScoreRow>[] = [
  { id: 'Forecaster', cell: (row) => <Forecaster name={row.forecaster} label={row.label} /> },
  { id: 'Provenance', cell: (row) => <span className="muted">{STANDINGS[row.provenance].title}</span> },
  { id: 'brier', header: <Metric name="brier" />, right: true, cell: (row) => formatFixed(row.brier, 4) },
  {
    id: 'gap',
    header: <Metric name="gap" />,
    right: true,
    cell: (row) => row.verdict && formatSigned(row.brierVsMarket, 4),
  },
  { id: 'return', header: <Metric name="return" />, right: true, cell: (row) => formatFixed(row.averageReturn, 3) },
];

export function EventScores({ event }: { event: string }): ReactElement {
  const { baseline, minLeadHours: usualLead } = useFilters(({ scores }) => scores);
  const [ignoresLead, setIgnoresLead] = useState(false);
  const minLeadHours = ignoresLead ? 0 : usualLead;
  const query = useQuery(
    api.scores.leaderboard.queryOptions({ input: { baseline, minLeadHours, filter: { events: [event] } } }),
  );
  const leftOut = describeCounts(EXCLUSIONS, query.data?.excluded ?? {}).map(({ amount, why }) => `${amount} ${why}`);
  return (
    <Card
      flush
      title="Scores on this event"
      about={ignoresLead ? 'With no minimum lead, unlike the Leaderboard' : 'One event says little about skill'}
      actions={
        query.data?.excluded.insideMinLead && <Button onPress={() => setIgnoresLead(true)}>Count them anyway</Button>
      }
      footer={leftOut.length > 0 && `Left out: ${leftOut.join('; ')}.`}
    >
      <Loaded query={query} what="scores">
        {({ rows }) =>
          rows.length > 0 && (
            <Table label="Scores on this event" columns={COLUMNS} rows={rows} keyOf={({ row }) => row} />
          )
        }
      </Loaded>
    </Card>
  );
}
