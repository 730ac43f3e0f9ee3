import { useQuery } from '@tanstack/react-query';
import type { RecentWorkspace } from '../../shared/presentation/desktop.ts';
import { ON_DEMAND, useWorkspace } from './api.ts';
import { desktop } from './host.ts';

/** The recent workspaces but the one on screen, read anew whenever a list of them opens. A browser has none. */
export function useOtherWorkspaces(): RecentWorkspace[] {
  const shown = useWorkspace()?.directory;
  const { data = [] } = useQuery({
    queryKey: ['recent workspaces'],
    queryFn: () => desktop?.recentWorkspaces() ?? [],
    gcTime: 0,
    staleTime: 0,
    meta: ON_DEMAND,
  });
  return data.filter(({ directory }) => directory !== shown);
}
