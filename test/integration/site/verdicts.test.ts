import { expect, test } from 'vitest';
import { enter } from '../../../electron/forecasting/arenas/activity.ts';
import { ARENA_DEFAULTS } from '../../../shared/contract/arenas.ts';
import type { Leaderboard } from '../../../shared/contract/scores.ts';
import { team } from '../bundles/setup.ts';
import { published } from './public.ts';

test("an arena's site says that a forecaster beats the market only where its bundle does", async () => {
  const { client, ledger, event } = team();
  const settings = { ...ARENA_DEFAULTS, forecasters: ['owl', 'wren'], dailyBudgetUsd: 0 };
  await ledger.write((tx) =>
    tx.run("INSERT INTO arenas (name, settings, paused, created_at) VALUES ('cup', ?, 1, 0)", JSON.stringify(settings)),
  );
  const events = [];
  for (let at = 0; at <= 80; at++) {
    const one = await event(String(at));
    const round = await one.round(0, [0.5]);
    await round.asked('owl', [0.95 - (at % 5) / 100]);
    events.push(one);
    // Only owl answers outside the arena.
    if (at === 0) continue;
    await round.asked('wren', [0.9 + (at % 5) / 100]);
    await ledger.write((tx) => enter(tx, 1, one.key, 0));
  }
  for (const one of events) await one.resolve({ a: 'yes' });
  const { files, verify } = await published(client, { arena: 'cup' });
  const verdicts = ({ rows }: Leaderboard) =>
    Object.fromEntries(rows.map((row) => [row.forecaster, [row.verdict, row.evidence?.obstacles]]));
  const stated = verdicts(JSON.parse(files['scores.json']!));
  expect(stated).toMatchObject({ owl: ['withheld', ['selected']], wren: ['better', []] });
  expect(verdicts((await verify()).scores!)).toEqual(stated);
  expect(files['index.html']).toContain('1 forecaster also answered elsewhere');
});
