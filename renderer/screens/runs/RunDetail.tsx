import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { Job, JobState, RunSummary } from '../../../shared/contract/runs.ts';
import { countOf, formatCount, formatUsd, NO_VALUE } from '../../../shared/format.ts';
import { AttemptDialog } from '../../components/AttemptDialog.tsx';
import { Badge, type Tone } from '../../components/Badge.tsx';
import { Figures } from '../../components/Figures.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { EventLink } from '../../components/Links.tsx';
import { Notice } from '../../components/Notice.tsx';
import { CONTEXT_MODES } from '../../components/Standing.tsx';
import { Loaded } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { RunControls } from './RunControls.tsx';
import { spendOf } from './RunProgress.tsx';

const MORE = 100;

const JOB_STATES: Record<JobState, [Tone, string]> = {
  queued: ['plain', 'Queued'],
  running: ['accent', 'Asking'],
  done: ['good', 'Answered'],
  failed: ['bad', 'Failed'],
  skipped: ['plain', 'Skipped'],
  cancelled: ['plain', 'Cancelled'],
};

function Totals({ run }: { run: RunSummary }): ReactElement {
  const { counts, assumedUsd, reservedUsd, maxCostUsd, budget } = run;
  return (
    <Figures
      items={[
        { name: 'Answered', value: formatCount(counts.done), note: `of ${formatCount(run.total)}` },
        { name: 'Waiting', value: formatCount(counts.queued + counts.running), note: `${counts.running} in flight` },
        { name: 'Failed', value: formatCount(counts.failed), note: `${countOf(run.calls, 'call')} sent in all` },
        {
          name: 'Spent',
          value: spendOf(run),
          note: assumedUsd > 0 && `${formatUsd(assumedUsd)} of it assumed at worst`,
        },
        {
          name: 'Cap',
          value: maxCostUsd === null ? (budget ? 'Daily budget' : 'None') : formatUsd(maxCostUsd),
          note: reservedUsd > 0 && `${formatUsd(reservedUsd)} reserved`,
        },
      ]}
    />
  );
}

function jobColumns(onCalls: (attempts: string[]) => void): Column<Job>[] {
  return [
    {
      id: 'Event',
      cell: ({ event, title }) =>
        event === null ? <div className="clip words">{title}</div> : <EventLink event={event} title={title} />,
    },
    { id: 'Forecaster', width: 150, cell: ({ forecaster }) => <Forecaster name={forecaster} /> },
    {
      id: 'Shown',
      width: 136,
      cell: ({ mode, arm }) => (
        <div className="clip words muted">{arm ?? (mode ? new Map(CONTEXT_MODES).get(mode) : NO_VALUE)}</div>
      ),
    },
    { id: 'State', width: 92, cell: ({ state }) => <Badge tone={JOB_STATES[state][0]}>{JOB_STATES[state][1]}</Badge> },
    {
      id: 'Detail',
      width: '22%',
      cell: ({ error, retryAt }) => (
        <div className="clip words muted" title={error ?? undefined}>
          {retryAt && (
            <>
              Again at <Time at={retryAt} />:{' '}
            </>
          )}
          {error}
        </div>
      ),
    },
    {
      id: 'Cost',
      width: 78,
      right: true,
      cell: ({ costUsd, attempts }) => (attempts.length === 0 ? NO_VALUE : formatUsd(costUsd)),
    },
    {
      id: 'Calls',
      width: 92,
      right: true,
      cell: ({ attempts }) =>
        attempts.length > 0 && (
          <button type="button" className="link" onClick={() => onCalls(attempts)}>
            Raw reply
          </button>
        ),
    },
  ];
}

export function RunDetail({ id }: { id: number }): ReactElement {
  const [limit, setLimit] = useState(MORE);
  const [calls, setCalls] = useState<string[]>();
  const query = useQuery(api.runs.get.queryOptions({ input: { id, limit }, placeholderData: (earlier) => earlier }));
  return (
    <Loaded query={query} what="the run">
      {({ run, jobs, matching }) => (
        <Card
          flush
          title={`Run ${run.id}`}
          about={run.title}
          actions={<RunControls run={run} />}
          footer={
            jobs.length < matching && (
              <>
                Showing {formatCount(jobs.length)} of {formatCount(matching)}, failures first.{' '}
                {limit < 5000 && (
                  <button type="button" className="link" onClick={() => setLimit(Math.min(5000, limit * 4))}>
                    Show more
                  </button>
                )}
              </>
            )
          }
        >
          <div className="card-body stack">
            {run.note && <Notice tone="warn">{run.note}</Notice>}
            <Totals run={run} />
          </div>
          <Table label="Jobs" columns={jobColumns(setCalls)} rows={jobs} keyOf={(job) => job.id} minWidth={850} />
          {calls && <AttemptDialog attempts={calls} onClose={() => setCalls(undefined)} />}
        </Card>
      )}
    </Loaded>
  );
}
