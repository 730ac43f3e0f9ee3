import { createORPCClient } from '@orpc/client';
import { createTanstackQueryUtils } from '@orpc/tanstack-query';
import { MutationCache, type Query, QueryClient, type QueryKey, useQuery } from '@tanstack/react-query';
import type { Client } from '../../shared/contract/index.ts';
import type { Topic, WorkspaceInfo } from '../../shared/contract/workspace.ts';
import { hasRole, type Role, type Teammate } from '../../shared/model/role.ts';
import { connect } from './host.ts';
import { toastError } from './toasts.ts';

type Name = { [Feature in keyof Client]: Feature | `${Feature}.${keyof Client[Feature] & string}` }[keyof Client];

const SCORES: Topic[] = ['scores'];
const EVENTS: Topic[] = ['entries', 'hidden', 'prices', 'time'];

/** What a feature's routes read, or one of them. The rest are cheap, and reload on any change. */
const READS: Partial<Record<Name, Topic[]>> = {
  scores: SCORES,
  analysis: SCORES,
  compare: SCORES,
  'arenas.standings': SCORES,
  'arenas.challengeStandings': SCORES,
  'challenges.leaderboard': SCORES,
  'challenges.records': SCORES,
  'challenges.results': SCORES,
  'events.derived': ['scores', 'hidden', 'time'],
  'events.list': [...EVENTS, 'tags'],
  'events.find': [...EVENTS, 'tags'],
  'events.facets': ['entries', 'prices', 'tags'],
  'events.trail': ['entries'],
  'events.entry': EVENTS,
  questions: EVENTS,
  'runs.attempt': EVENTS,
  traces: EVENTS,
  'forecastSets.list': ['entries'],
  pastImports: ['entries'],
  claims: EVENTS,
  links: ['entries'],
  'links.prices': EVENTS,
  archive: ['entries', 'hidden'],
};

/** A route's key begins with its path. */
function topicsOf([path]: QueryKey): Topic[] {
  const [feature, route] = Array.isArray(path) ? (path as string[]) : [];
  return READS[`${feature}.${route}` as Name] ?? READS[feature as Name] ?? ['state', 'time'];
}

declare module '@tanstack/react-query' {
  interface Register {
    mutationMeta: { showsOwnError?: boolean };
  }
}

const link = connect();
let dialogCalls: AbortController | undefined;

export const client: Client = createORPCClient({
  call: (path, input, options) => link.call(path, input, { ...options, signal: options.signal ?? dialogCalls?.signal }),
});

/**
 * Until `release`, a call with no signal of its own is taken for a dialog's, since a dialog leaves the user nothing else
 * to press. So `cancel` reaches the server, however many calls a form makes.
 */
export function claimCalls(): { cancel: () => void; release: () => void } {
  const controller = (dialogCalls = new AbortController());
  function release(): void {
    if (dialogCalls === controller) dialogCalls = undefined;
  }
  function cancel(): void {
    release();
    controller.abort();
  }
  return { cancel, release };
}

/** Query and mutation options for every route. */
export const api = createTanstackQueryUtils(client);

export const queryClient: QueryClient = new QueryClient({
  // The API is on this machine, so being offline changes nothing. Data goes stale only when the workspace changes.
  defaultOptions: {
    queries: { networkMode: 'always', staleTime: Number.POSITIVE_INFINITY, retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
  mutationCache: new MutationCache({
    onSettled: () => refreshQueries(),
    onError: (error, _variables, _result, mutation) => {
      if (!mutation.meta?.showsOwnError) toastError(error);
    },
  }),
});

/** For a query that reaches outside or reads a file, and so must not run again whenever the ledger grows. */
export const ON_DEMAND = { onDemand: true };

const waiting = new WeakSet<Query>();

/** One that is loading goes on, and loads once more after that, however many changes come meanwhile. */
function reload(query: Query): void {
  const invalidate = (): void => {
    waiting.delete(query);
    void queryClient.invalidateQueries({ predicate: (one) => one === query }, { cancelRefetch: false });
  };
  if (waiting.has(query)) return;
  if (query.state.fetchStatus !== 'fetching') return invalidate();
  waiting.add(query);
  query.promise?.then(
    () => setTimeout(invalidate),
    () => setTimeout(invalidate),
  );
}

/** By default, all that the user's own act may have changed. Scores wait to be told that they have. */
export function refreshQueries(topics: Topic[] = ['state', 'entries', 'hidden']): void {
  for (const query of queryClient.getQueryCache().getAll()) {
    if (query.meta?.onDemand !== true && topicsOf(query.queryKey).some((topic) => topics.includes(topic)))
      reload(query);
  }
}

/** Made once, as every name and many buttons read it. */
const WORKSPACE = api.workspace.info.queryOptions();

export function useWorkspace(): WorkspaceInfo | undefined {
  return useQuery(WORKSPACE).data;
}

/** For code outside a component. */
export function workspaceNow(): WorkspaceInfo | undefined {
  return queryClient.getQueryData(WORKSPACE.queryKey);
}

/** True in a bundle or a read-only folder. A button needs only its `writes` property. */
export function useIsReadOnly(): boolean {
  return useQuery({ ...WORKSPACE, select: ({ isReadOnly }) => isReadOnly }).data ?? false;
}

/** Null for the workspace's own owner. */
export function useTeammate(): Teammate | null {
  return useQuery({ ...WORKSPACE, select: ({ teammate }) => teammate }).data ?? null;
}

export function useHasRole(least: Role): boolean {
  return hasRole(useTeammate(), least);
}
