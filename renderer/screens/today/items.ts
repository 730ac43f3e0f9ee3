import type { Arena } from '../../../shared/contract/arenas.ts';
import type { Conflict } from '../../../shared/contract/bundles.ts';
import type { ChallengeSummary } from '../../../shared/contract/challenges.ts';
import type { EventSummary, FoundEvent } from '../../../shared/contract/events.ts';
import type { TrackedEvent } from '../../../shared/contract/markets.ts';
import type { RunSummary } from '../../../shared/contract/runs.ts';
import { CHALLENGE_NAMESPACE, isChallenge, makeEventKey } from '../../../shared/model/event-key.ts';
import { countOf } from '../../../shared/model/format.ts';
import { DAY } from '../../../shared/model/time.ts';
import { resultInWords } from '../../../shared/presentation/challenge-words.ts';
import type { Tone } from '../../components/Badge.tsx';
import type { Route } from '../../state/address.ts';

/** A line of Today. It quotes no price or forecast, so reading it leaves every open question unseen. */
export interface Item {
  title: string;
  state: [Tone, string];
  detail?: string;
  at?: string | null;
  route: Route;
}

export interface Facts {
  runs: RunSummary[];
  arenas: Arena[];
  conflicts: Conflict[];
  challenges: ChallengeSummary[];
  tracked: TrackedEvent[];
  open: FoundEvent[];
  resolved: EventSummary[];
}

/** How far ahead a close is soon, and how far back a result is recent. */
export const NEAR_DAYS = 7;

const RUN_STATES = { capped: 'Run at its cap', paused: 'Run paused' };

const eventItem = (id: string, title: string): Pick<Item, 'title' | 'route'> => ({
  title,
  route: { screen: 'event', id },
});
const challengeItem = ({ id, title }: ChallengeSummary): Pick<Item, 'title' | 'route'> =>
  eventItem(makeEventKey(CHALLENGE_NAMESPACE, id), title);

function runItem({ id, title, state, note, counts, startedAt, finishedAt }: RunSummary, now: number): Item[] {
  const route: Route = { screen: 'experiments', tab: 'runs', id: String(id) };
  const at = finishedAt ?? startedAt;
  const failures = `${countOf(counts.failed, 'job')} failed`;
  if (state === 'capped' || state === 'paused') {
    const left = `${countOf(counts.queued, 'job')} to go`;
    return [{ title, state: ['warn', RUN_STATES[state]], detail: note ?? left, at, route }];
  }
  // Some failures never mend, and must not stay here for good.
  const isOpen = state === 'running' || (state === 'finished' && isNear(at, now));
  return isOpen && counts.failed > 0
    ? [{ title, state: ['bad', 'Run with failures'], detail: failures, at, route }]
    : [];
}

function isNear(at: string | null | undefined, now: number): boolean {
  return typeof at === 'string' && Math.abs(Date.parse(at) - now) <= NEAR_DAYS * DAY;
}

const byTime = (one: Item, other: Item): number => Date.parse(one.at ?? '') - Date.parse(other.at ?? '');

export function needsAction({ runs, arenas, conflicts, challenges, tracked }: Facts, now: number): Item[] {
  return [
    ...runs.flatMap((run) => runItem(run, now)),
    ...arenas
      .filter(({ paused, problems }) => !paused && problems.length > 0)
      .map<Item>(({ name, problems }) => ({
        title: name,
        state: ['bad', 'Arena held back'],
        detail: problems.join(' '),
        route: { screen: 'arenas', id: name },
      })),
    ...conflicts
      .filter(({ state }) => state !== 'decided')
      .map<Item>(({ title }) => ({
        title,
        state: ['warn', 'Conflict'],
        detail: 'Its resolutions disagree. Decide which stands.',
        route: { screen: 'sharing', tab: 'conflicts' },
      })),
    ...challenges
      .filter(({ status, merged }) => status === 'due' && !merged)
      .map<Item>((challenge) => ({
        ...challengeItem(challenge),
        state: ['warn', challenge.source.kind === 'manual' ? 'Settle by hand' : 'Waiting for a value'],
        at: challenge.settlesAt,
      })),
    ...tracked
      .filter(({ failing }) => failing)
      .map<Item>(({ event, title, lastError }) => ({
        ...eventItem(event, title),
        state: ['bad', 'Sync failing'],
        detail: lastError?.message,
        at: lastError?.at,
      })),
  ];
}

/** A venue may expect the answer long before the close on paper. */
export function closingSoon({ open, tracked }: Facts, now: number): Item[] {
  const expected = new Map(tracked.map(({ event, expectedEnd }) => [event, expectedEnd]));
  return open
    .map<Item>(({ key, title, close }) => ({
      ...eventItem(key, title),
      state: ['accent', 'Open'],
      at: expected.get(key) ?? close,
    }))
    .filter(({ at }) => isNear(at, now))
    .sort(byTime);
}

export function settledLately({ challenges, resolved }: Facts, now: number): Item[] {
  return [
    // A challenge is listed once, by its settlement, and not at all if it was cancelled.
    ...resolved
      .filter(({ key }) => !isChallenge(key))
      .map<Item>(({ key, title, close, lead }) => ({
        ...eventItem(key, title),
        state: ['plain', 'Resolved'],
        detail: lead?.result ? `${lead.label}: ${lead.result}` : undefined,
        at: close,
      })),
    ...challenges
      .filter(({ status }) => status === 'settled')
      .map<Item>((challenge) => ({
        ...challengeItem(challenge),
        state: ['plain', 'Settled'],
        detail: resultInWords(challenge.settlement),
        at: challenge.settlement?.at,
      })),
  ]
    .filter(({ at }) => isNear(at, now))
    .sort((one, other) => byTime(other, one));
}
