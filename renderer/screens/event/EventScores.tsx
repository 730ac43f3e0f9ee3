import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ScoreRow } from '../../../shared/contract/scores.ts';
import { LEADERBOARD } from '../../../shared/presentation/score-tables.ts';
import { describeCounts, EXCLUSIONS } from '../../../shared/scoring/wording.ts';
import { Button } from '../../components/Button.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { STANDINGS } from '../../components/Standing.tsx';
import { Loaded } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { type Pointer, pointingAt } from './lens.ts';

/** One event has no interval. */
const SCORES: Column<ScoreRow>[] = [
  { ...LEADERBOARD.brier, interval: undefined, width: 64 },
  { ...LEADERBOARD.gap, interval: undefined, width: 106 },
  { ...LEADERBOARD.averageReturn, interval: undefined, width: 68 },
];

function Scores({ rows, pointer }: { rows: ScoreRow[]; pointer: Pointer }): ReactElement {
  const isMixed = new Set(rows.map(({ provenance }) => provenance)).size > 1;
  const name: Column<ScoreRow> = {
    header: 'Forecaster',
    cell: ({ forecaster, label, provenance }) => (
      <div {...pointingAt(pointer, label)}>
        <Forecaster name={forecaster} label={label} />
        {isMixed && <span className="below">{STANDINGS[provenance].title}</span>}
      </div>
    ),
  };
  return (
    <Table
      label="Scores on this event"
      columns={[name, ...SCORES]}
      rows={rows}
      minWidth={340}
      maxHeight={rows.length > 7 ? 290 : undefined}
    />
  );
}

export function EventScores({ event, pointer }: { event: string; pointer: Pointer }): ReactElement {
  const { baseline, minLeadHours: usualLead } = useFilters(({ scores }) => scores);
  const [ignoresLead, setIgnoresLead] = useState(false);
  const minLeadHours = ignoresLead ? 0 : usualLead;
  const query = useQuery(
    api.scores.leaderboard.queryOptions({ input: { baseline, minLeadHours, filter: { events: [event] } } }),
  );
  const leftOut = describeCounts(EXCLUSIONS, query.data?.excluded ?? {}).map(({ amount, why }) => `${amount} ${why}`);
  const footer = (
    <div className="row">
      <span className="grow">
        {ignoresLead ? 'With no minimum lead, unlike the Leaderboard.' : 'One event says little about skill.'}
        {' Each gap is to the market in the rounds that the forecaster answered.'}
        {leftOut.length > 0 && ` Left out: ${leftOut.join('; ')}.`}
      </span>
      {query.data?.excluded.insideMinLead && <Button onPress={() => setIgnoresLead(true)}>Count them anyway</Button>}
    </div>
  );
  return (
    <Card flush title="Scores on this event" about="Over all its rounds" footer={footer}>
      <Loaded query={query} what="scores">
        {({ rows }) => rows.length > 0 && <Scores rows={rows} pointer={pointer} />}
      </Loaded>
    </Card>
  );
}
