import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CircleDollarSign, Pause, Play, RotateCcw, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { type Job, type JobState, jobState, type RunSummary } from '../../../../shared/contract/runs.ts';
import { countOf, formatCount, formatUsd, NO_VALUE } from '../../../../shared/model/format.ts';
import { batchInWords } from '../../../../shared/presentation/run-words.ts';
import { readTyped } from '../../../../shared/presentation/typed-numbers.ts';
import { MOST_RAW_CALLS } from '../../../components/AttemptDialog.tsx';
import { Badge, CONTEXT_MODES, Explain, type Tone } from '../../../components/Badge.tsx';
import { ActionButton, Button } from '../../../components/Button.tsx';
import { type Choice, Segmented } from '../../../components/Fields.tsx';
import { Forecaster } from '../../../components/Forecaster.tsx';
import { FormDialog } from '../../../components/Form.tsx';
import { Card, Figures } from '../../../components/Layout.tsx';
import { EventLink } from '../../../components/Links.tsx';
import { Loaded, Notice } from '../../../components/States.tsx';
import { type Column, Table } from '../../../components/Table.tsx';
import { Time } from '../../../components/Time.tsx';
import { api, client } from '../../../state/api.ts';
import { go } from '../../../state/navigation.ts';
import { showDialog } from '../../../state/overlays.ts';
import { CALLS_COLUMN, RawReply, spendOf } from './RunProgress.tsx';
import { CapField } from './Spending.tsx';

const FIRST_SHOWN = 100;
const MOST_SHOWN = 5000;
const BATCHES_SHOWN = 4;

const ASSUMED =
  'A call that was cut off, or that reported no usage, may still have been billed. It counts at the most that it could have cost.';
const RESERVED = 'The most that the calls in flight could cost. It is held back from the cap until they return.';

const JOB_STATES: Record<JobState, [Tone, string]> = {
  queued: ['plain', 'Queued'],
  running: ['accent', 'Asking'],
  done: ['good', 'Answered'],
  failed: ['bad', 'Failed'],
  skipped: ['plain', 'Skipped'],
  cancelled: ['plain', 'Cancelled'],
};

function CapDialog({ run }: { run: RunSummary }): ReactElement {
  const [cap, setCap] = useState(String(run.maxCostUsd ?? ''));
  const maxCostUsd = readTyped(cap);
  return (
    <FormDialog
      title="Change the cap"
      label="Save"
      isDisabled={Number.isNaN(maxCostUsd)}
      onSubmit={() => client.runs.setCap({ id: run.id, maxCostUsd })}
    >
      <CapField hint="For the whole run, with what it has spent so far." autoFocus value={cap} onChange={setCap} />
    </FormDialog>
  );
}

function RunControls({ run }: { run: RunSummary }): ReactElement {
  const { id, state, counts } = run;
  const isOver = state === 'finished' || state === 'cancelled';
  return (
    <>
      {counts.failed > 0 && (
        <ActionButton icon={RotateCcw} act={() => client.runs.retryFailures({ id })}>
          Retry failures
        </ActionButton>
      )}
      {!isOver && (
        <Button writes icon={CircleDollarSign} onPress={() => showDialog(<CapDialog run={run} />)}>
          Change the cap
        </Button>
      )}
      {state === 'running' && (
        <ActionButton icon={Pause} act={() => client.runs.pause({ id })}>
          Pause
        </ActionButton>
      )}
      {state === 'paused' && (
        <ActionButton look="primary" icon={Play} act={() => client.runs.resume({ id })}>
          Resume
        </ActionButton>
      )}
      {!isOver && (
        <ActionButton icon={X} act={() => client.runs.cancel({ id })}>
          Cancel the run
        </ActionButton>
      )}
    </>
  );
}

/** Those in trouble first. */
function Batches({ run: { batches } }: { run: RunSummary }): ReactElement {
  const shown = batches.toSorted((a, b) => Number(!a.error) - Number(!b.error)).slice(0, BATCHES_SHOWN);
  return (
    <>
      {shown.map((batch) => (
        <Notice key={`${batch.id} ${batch.sentAt}`} tone={batch.error ? 'warn' : undefined}>
          {batchInWords(batch)}
        </Notice>
      ))}
      {batches.length > shown.length && <p className="muted">And {formatCount(batches.length - shown.length)} more.</p>}
    </>
  );
}

function Totals({ run }: { run: RunSummary }): ReactElement {
  const { counts, assumedUsd, reservedUsd, maxCostUsd, budget } = run;
  const unasked = counts.skipped + counts.cancelled;
  return (
    <Figures
      items={[
        {
          name: 'Answered',
          value: formatCount(counts.done),
          note: `of ${formatCount(run.total)}, in ${countOf(run.calls, 'call')}`,
        },
        {
          name: 'Waiting',
          value: formatCount(counts.queued + counts.running),
          note: `${formatCount(counts.running)} ${run.batches.length > 0 ? 'sent' : 'in flight'}`,
        },
        {
          name: 'Failed',
          value: formatCount(counts.failed),
          note: unasked > 0 && `${formatCount(unasked)} more not asked`,
        },
        {
          name: 'Spent',
          value: spendOf(run),
          note: assumedUsd > 0 && <Explain text={ASSUMED}>{formatUsd(assumedUsd)} of it assumed</Explain>,
        },
        {
          name: 'Cap',
          value: maxCostUsd === null ? (budget ? 'Daily budget' : 'None') : formatUsd(maxCostUsd),
          note: reservedUsd > 0 && <Explain text={RESERVED}>{formatUsd(reservedUsd)} reserved</Explain>,
        },
      ]}
    />
  );
}

function JobCell({ job: { event, title, error, retryAt } }: { job: Job }): ReactElement {
  return (
    <>
      {event === null ? <div className="clip words">{title}</div> : <EventLink event={event} title={title} />}
      {(error ?? retryAt) && (
        <span className="below clip words" title={error ?? undefined}>
          {retryAt && (
            <>
              Again at <Time at={retryAt} />
              {error && ': '}
            </>
          )}
          {error}
        </span>
      )}
    </>
  );
}

/** An agent's many calls are read in their trace, once the job has ended. */
function JobCalls({ job }: { job: Job }): ReactNode {
  const { event, mode, state, forecast, attempts } = job;
  const part = forecast ?? (state === 'failed' && mode !== null ? attempts.at(-1) : undefined);
  if (event === null || part === undefined || attempts.length <= MOST_RAW_CALLS)
    return <RawReply attempts={attempts} />;
  return (
    <button type="button" className="link" onClick={() => go({ screen: 'event', tab: 'traces', id: event, part })}>
      Trace
    </button>
  );
}

const COLUMNS: Column<Job>[] = [
  { header: 'Event', cell: (job) => <JobCell job={job} /> },
  { header: 'Forecaster', width: 150, cell: ({ forecaster }) => <Forecaster name={forecaster} /> },
  {
    header: 'Shown',
    className: 'minor',
    width: 142,
    cell: ({ mode, arm }) => (
      <div className="clip words muted">{arm ?? (mode ? new Map(CONTEXT_MODES).get(mode) : NO_VALUE)}</div>
    ),
  },
  {
    header: 'State',
    width: 92,
    cell: ({ state }) => <Badge tone={JOB_STATES[state][0]}>{JOB_STATES[state][1]}</Badge>,
  },
  {
    header: 'Cost',
    width: 80,
    right: true,
    cell: ({ costUsd, attempts }) => (attempts.length === 0 ? NO_VALUE : formatUsd(costUsd)),
  },
  { ...CALLS_COLUMN, cell: (job) => <JobCalls job={job} /> },
];

/** The states that some job is in, and the chosen one even when its last job has moved on. */
function statesIn({ counts }: RunSummary, chosen: JobState | undefined): Choice<JobState | undefined>[] {
  const states = jobState.options.filter((state) => counts[state] > 0 || state === chosen);
  return [[undefined, 'All'], ...states.map((state) => [state, JOB_STATES[state][1]] as const)];
}

export function RunDetail({ id }: { id: number }): ReactElement {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const [state, setState] = useState<JobState>();
  const query = useQuery(api.runs.get.queryOptions({ input: { id, limit, state }, placeholderData: keepPreviousData }));
  return (
    <Loaded query={query} what="the run">
      {({ run, jobs, matching }) => (
        <Card
          flush
          title={`Run ${run.id}`}
          about={run.title}
          actions={
            <>
              <RunControls run={run} />
              {run.state === 'finished' &&
                run.counts.done > 0 &&
                run.modes.length > 0 &&
                !jobs.some(({ arm }) => arm) && <Button to={{ screen: 'scores' }}>See the scores</Button>}
            </>
          }
          footer={
            matching === 0
              ? 'No job is in that state now.'
              : jobs.length < matching && (
                  <>
                    Showing {formatCount(jobs.length)} of {formatCount(matching)}
                    {!state && ', failures first'}.{' '}
                    {limit < MOST_SHOWN && (
                      <button type="button" className="link" onClick={() => setLimit(Math.min(MOST_SHOWN, limit * 4))}>
                        Show more
                      </button>
                    )}
                  </>
                )
          }
        >
          <div className="card-body stack">
            {run.note && <Notice tone="warn">{run.note}</Notice>}
            <Batches run={run} />
            <Totals run={run} />
            {(state !== undefined || statesIn(run, state).length > 2) && (
              <div className="row">
                <Segmented label="Jobs shown" value={state} choices={statesIn(run, state)} onChange={setState} />
              </div>
            )}
          </div>
          <Table label="Jobs" columns={COLUMNS} rows={jobs} keyOf={(job) => job.id} minWidth={590} />
        </Card>
      )}
    </Loaded>
  );
}
