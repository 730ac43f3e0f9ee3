import { expect, test } from 'vitest';
import { follow } from '../../../shared/contract/progress.ts';
import { DAY } from '../../../shared/model/time.ts';
import { sender, team } from '../bundles/setup.ts';
import { BULLISH, challengeBench, DEADLINE } from '../challenges/setup.ts';
import { planted, plantedIn } from '../disclosure/planted.ts';
import { published } from './public.ts';

const include = ['private', 'notes', 'sources', 'replies', 'addresses'] as const;
const everything = { include: [...include] };

test('nothing of a sealed answer is published, whatever is named, and the owner has seen no more for it', async () => {
  const { client, ledger, clock } = await planted();
  const seen = () => ledger.db.column('SELECT event FROM seen');
  const before = seen();
  // The open event's price is no secret, but for blind mode.
  const isAnswer = (marker: string) => !/^(0\.3|37)/.test(marker);
  const sealed = await published(client, everything);
  expect(plantedIn(sealed.all).filter(isAnswer)).toEqual([]);
  expect(sealed.result.sealed).toEqual({ deadline: 1, entrants: 1, blind: 0 });
  expect(sealed.pages).toContain('data-commitment');
  expect(await sealed.verify()).toMatchObject({ confirmed: true, contents: { selected: [] } });

  await client.agents.revoke({ name: 'rival' });
  await client.workspace.setBlindMode({ on: true });
  const blind = await published(client, everything);
  expect(plantedIn(blind.all)).toEqual([]);
  expect(blind.result.sealed).toEqual({ deadline: 1, entrants: 0, blind: 1 });
  expect(seen()).toEqual(before);

  await client.workspace.setBlindMode({ on: false });
  clock.advance(DAY);
  const open = await published(client, {}, sealed.directory);
  for (const text of [open.pages, open.bundled]) expect(plantedIn(text)).toContain('planted-agent-rationale');
  expect(plantedIn(open.all)).not.toContain('planted-person-rationale');
  expect(open.pages).not.toContain('data-commitment="');
  expect(seen()).toEqual(before);
});

test("the owner's unsealing is not the public's, and a challenge cancelled while open stays sealed", async () => {
  const { client, publish, enter, clock, api } = await challengeBench();
  const [kept, cancelled] = [await publish(), await publish({ title: 'Withdrawn?' })];
  await enter('kite', kept, BULLISH, { rationale: 'zqkeptqz' });
  await enter('kite', cancelled, BULLISH, { rationale: 'zqcancelledqz' });
  await client.events.reveal({ event: `challenge:${kept}` });
  await api.cancel({ id: cancelled, reason: 'A slip.' });
  const markers = async () => [...new Set((await published(client)).all.match(/zq\w+qz/g))];
  expect(await markers()).toEqual([]);
  clock.set(DEADLINE);
  expect(await markers()).toEqual(['zqkeptqz']);
});

test('a forecast from a file is kept off the page of an open event, and is not called a commitment', async () => {
  const { client, event } = team();
  const round = await (await event('open')).round(0, [0.4]);
  await round.imported('file', [0.8317]);
  await round.asked('owl', [0.8317]);
  await client.agents.add({ name: 'rival' });
  const { all, pages } = await published(client);
  expect(plantedIn(all)).toEqual([]);
  expect([pages.match(/data-commitment="/g)?.length, pages.includes('is not sealed')]).toEqual([1, true]);
  expect(await follow(client.site.preview({}))).toMatchObject({ forecasts: 0, commitments: 1 });
});

test('a market that is final gives away no forecast on its open event, and the verdicts stay as they are', async () => {
  const { client, event, board, moveTo } = await sender();
  const open = await event('open', 2, { scheduledClose: '2027-01-01T00:00:00.000Z' });
  await (await open.round(100, [0.4, 0.6])).asked('owl', [0.8317, 0.1683]);
  await client.agents.add({ name: 'rival' });
  const verdicts = ({ rows }: Awaited<ReturnType<typeof board>>) =>
    rows.map(({ row, verdict, brier }) => `${row} ${verdict} ${brier}`).sort();
  const before = verdicts(await board());
  moveTo(200);
  await open.resolve({ a: 'yes' }, null);
  const { all, files, verify } = await published(client);
  expect(plantedIn(all)).toEqual([]);
  expect(verdicts(JSON.parse(files['scores.json']!))).toEqual(before);
  expect(verdicts((await verify()).scores!)).toEqual(before);
  expect(await follow(client.site.preview({}))).toMatchObject({ events: 4, forecasts: 9, commitments: 1 });
});
