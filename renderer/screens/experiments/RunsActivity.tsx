import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { Spinner } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { useHasStarted } from '../../state/startup.ts';

export function RunsActivity(): ReactElement | null {
  const runs = useQuery(api.runs.list.queryOptions({ enabled: useHasStarted() }));
  return runs.data?.some(({ state }) => state === 'running') ? <Spinner /> : null;
}
