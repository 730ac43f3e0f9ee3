import { useQuery } from '@tanstack/react-query';
import { ListChecks } from 'lucide-react';
import type { ReactElement } from 'react';
import type { RunSummary } from '../../../../shared/contract/runs.ts';
import { Button } from '../../../components/Button.tsx';
import { Panel } from '../../../components/Layout.tsx';
import { TitleButton } from '../../../components/Links.tsx';
import { Empty, Loaded } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { Time } from '../../../components/Time.tsx';
import { api } from '../../../state/api.ts';
import { replace } from '../../../state/navigation.ts';
import { RunDetail } from './RunDetail.tsx';
import { RunBadge, RunProgress, spendOf } from './RunProgress.tsx';

function choose({ id }: RunSummary): void {
  replace({ screen: 'experiments', tab: 'runs', id: String(id) });
}

const COLUMNS: Column<RunSummary>[] = [
  {
    header: 'Run',
    cell: (run) => (
      <div className="row">
        <span className="muted">{run.id}</span>
        <div className="grow">
          <TitleButton title={run.title} />
          <span className="below clip words">{run.forecasters.join(', ')}</span>
        </div>
      </div>
    ),
  },
  { header: 'Started', className: 'minor', width: 170, cell: ({ startedAt }) => <Time at={startedAt} /> },
  { header: 'State', width: 96, cell: (run) => <RunBadge run={run} /> },
  { header: 'Answered', width: 200, cell: (run) => <RunProgress run={run} /> },
  { header: 'Spent', width: 128, right: true, cell: spendOf },
];

export function Runs({ chosen }: { chosen: string | undefined }): ReactElement {
  const query = useQuery(api.runs.list.queryOptions());
  return (
    <Panel about="Every call to a model. Answers are recorded as they arrive, so a run goes on where it stopped, even after a crash.">
      <Loaded query={query} what="runs">
        {(runs) => {
          const id = chosen ? Number(chosen) : runs[0]?.id;
          return id === undefined ? (
            <div className="card">
              <Empty
                icon={ListChecks}
                title="No runs yet"
                actions={<Button to={{ screen: 'events' }}>Go to events</Button>}
              >
                Under Events, filter the list or open one event, and choose Ask models. You see the number of calls and
                their cost first.
              </Empty>
            </div>
          ) : (
            <>
              <div className="card">
                <Table
                  label="Runs"
                  columns={COLUMNS}
                  rows={runs}
                  keyOf={(run) => run.id}
                  minWidth={590}
                  maxHeight={240}
                  onOpen={choose}
                  isCurrent={(run) => run.id === id}
                />
              </div>
              <RunDetail key={id} id={id} />
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}
