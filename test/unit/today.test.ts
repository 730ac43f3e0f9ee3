import { expect, test } from 'vitest';
import { closingSoon, needsAction, settledLately } from '../../renderer/screens/today/items.ts';
import { DAY, toInstant } from '../../shared/model/time.ts';

const NOW = Date.parse('2026-06-15T12:00:00Z');
const inDays = (days: number) => toInstant(NOW + days * DAY);
const facts = (some: object): any => ({
  runs: [],
  arenas: [],
  conflicts: [],
  challenges: [],
  tracked: [],
  resolved: [],
  ...some,
});
const titles = (items: { title: string }[]) => items.map(({ title }) => title);

test('a stopped run needs you until it goes on, and a failure until a week after its run', () => {
  const run = (title: string, state: string, failed: number, days: number) => ({
    id: 4,
    title,
    state,
    note: null,
    counts: { failed, queued: 3 },
    startedAt: inDays(days),
    finishedAt: null,
  });
  const runs = [
    run('capped', 'capped', 0, -30),
    run('paused', 'paused', 0, -30),
    run('failing', 'running', 1, -30),
    run('failed', 'finished', 2, -6),
    run('old', 'finished', 2, -8),
    run('fine', 'finished', 0, 0),
    run('cancelled', 'cancelled', 2, 0),
  ];
  const items = needsAction(facts({ runs }), NOW);
  expect(titles(items)).toEqual(['capped', 'paused', 'failing', 'failed']);
  expect(items[0]!.route).toEqual({ screen: 'experiments', tab: 'runs', id: '4' });
});

test('what is decided, paused or for another workspace to settle does not need you', () => {
  const due = { status: 'due', source: { kind: 'fred' } };
  const items = needsAction(
    facts({
      arenas: [{ name: 'paused', paused: true, problems: ['No key.'] }],
      conflicts: [
        { title: 'disputed', state: 'disputed' },
        { title: 'decided', state: 'decided' },
      ],
      challenges: [
        { ...due, title: 'mine' },
        { ...due, title: 'theirs', merged: true },
      ],
    }),
    NOW,
  );
  expect(items.map(({ title, state }) => `${title}: ${state[1]}`)).toEqual([
    'disputed: Conflict',
    'mine: Waiting for a value',
  ]);
});

test('the next to close and the last to settle come first, within a week', () => {
  const some = facts({
    tracked: [
      { event: 'kalshi:A', expectedEnd: inDays(2) },
      { event: 'kalshi:B', expectedEnd: null },
    ],
    open: [
      { key: 'kalshi:A', title: 'expected', close: inDays(90) },
      { key: 'kalshi:B', title: 'far', close: inDays(8) },
      { key: 'file:C', title: 'untracked', close: inDays(3) },
      { key: 'file:D', title: 'undated', close: null },
      { key: 'challenge:2', title: 'tomorrow', close: inDays(1) },
    ],
    resolved: [
      ...[-3, -1, -8].map((days) => ({ key: `kalshi:${days}`, title: `${days}`, close: inDays(days) })),
      { key: 'challenge:1', title: 'cancelled', close: inDays(-2) },
    ],
  });
  expect(titles(closingSoon(some, NOW))).toEqual(['tomorrow', 'expected', 'untracked']);
  expect(titles(settledLately(some, NOW))).toEqual(['-1', '-3']);
});
