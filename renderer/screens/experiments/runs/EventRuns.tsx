import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../../state/api.ts';
import { OpenRun, RunBadge, RunProgress } from './RunProgress.tsx';

/** The unfinished runs that ask about one event. */
export function EventRuns({ event }: { event: string }): ReactNode {
  const runs = useQuery(api.runs.list.queryOptions({ input: { event } })).data ?? [];
  return runs
    .filter(({ state }) => state !== 'finished' && state !== 'cancelled')
    .map((run) => (
      <div key={run.id} className="card card-header row">
        <RunBadge run={run} />
        <span className="clip">Asking {run.forecasters.join(', ')}</span>
        <RunProgress run={run} />
        <OpenRun run={run} />
      </div>
    ));
}
