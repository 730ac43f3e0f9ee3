import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { follow } from '../../../shared/contract/progress.ts';
import { hasRole } from '../../../shared/model/role.ts';
import { DAY, dayOf, toInstant } from '../../../shared/model/time.ts';
import { writerFor } from '../../fixtures/story.ts';
import { startVenueServer } from '../../support/venue-server.ts';
import { forecast, nonce, routes, served } from '../team/setup.ts';
import { bridge, KEY, planted } from './planted.ts';

/** What no reader or forecaster may be told. Each word says where it was put. */
const SECRETS = /secret-\w+|planted-person[\w-]*|0\.4242|reckoner-test-\w+|127\.0\.0\.1|Bad request|planted-label/g;
const ON_SEALED = /8317|planted[\w-]*/g;

test('no reply to a reader or a forecaster holds a private text, a sealed answer, a path or an address', async () => {
  const { deps, ledger, client, clock, directory, id, keys } = await planted();
  const { join: addTeammate } = await served(deps);
  const ana = (await addTeammate('Ana')).client;
  const notes = { rationale: 'secret-note', assumptions: ['secret-assumption'] };
  await client.challenges.submit({ challenge: id, name: 'Me', answer: { probability: 0.4242 }, ...notes });
  await ana.challenges.submit({ challenge: id, name: 'Ana', answer: { probability: 0.4242 }, ...notes });
  await client.challenges.unseal({ id });

  const venues = await startVenueServer({ now: clock.now });
  onTestFinished(venues.close);
  await client.services.setUrl({ id: 'kalshi', url: venues.env.RECKONER_KALSHI_URL });
  const market = venues.addEvent('kalshi', { markets: [{ label: 'Yes', price: 0.59 }] });
  await client.markets.track({ link: market.link });
  await venues.close();
  await follow(client.markets.sync({})).catch(() => {});

  const ask = async (who: typeof client, title: string, isPrivate = true) =>
    (await who.questions.add({ title, by: 'tomorrow', isPrivate, probability: 0.9 })).id;
  const own = [await ask(client, 'secret-open'), await ask(ana, 'secret-theirs'), await ask(client, 'secret-wording')];
  await client.questions.amend({ event: own[2]!, title: 'Reworded', isPrivate: false });
  await client.events.tag({ event: own[0]!, add: ['secret-tag'] });
  const pairs = [{ market: 'm0', sameAs: 'yes' }];
  const { add, written } = writerFor(ledger);
  await add('decision', {
    type: 'sameEvent',
    event: keys[0],
    sameAs: own[0]!,
    markets: pairs,
    reason: 'secret-link',
    written: written(),
  });
  for (const event of [await ask(client, 'secret-resolved'), await ask(client, 'In the open', false)]) {
    await forecast(ana, event, 0.1, notes).catch(() => forecast(client, event, 0.1, { ...notes, name: 'Cy' }));
    clock.advance(1000);
    await client.questions.resolve({ event, outcome: 'yes', reason: 'secret-evidence' });
    own.push(event);
  }

  const file = join(directory, 'secret-file.csv');
  const times = { deadline: toInstant(clock.now() + 60 * 60_000), settlesAt: toInstant(clock.now() + 4 * DAY) };
  const period = dayOf(clock.now() + 2 * DAY);
  writeFileSync(file, `date,level\n${dayOf(clock.now() - 3 * DAY)},7\n`);
  const draft = {
    ...bridge(clock),
    ...times,
    title: 'Level?',
    period,
    rule: { shape: 'binary', threshold: { value: '1', boundary: 'yes' } } as const,
  };
  await client.services.setUrl({ id: 'coinbase', url: venues.env.RECKONER_KALSHI_URL });
  const fed = await client.challenges.publish({
    force: true,
    draft: {
      ...draft,
      source: { kind: 'csv', file, series: 'level' },
      fallbacks: [{ kind: 'coinbase', series: 'BTC-USD' }],
    },
  });

  await client.research.configure({ backEnds: [] });
  await follow(client.research.gather({ event: `challenge:${fed.id}` }));
  expect((await client.events.get({ event: fed.id })).contexts[0]?.sources[0]?.text).toContain('secret-file');

  const events = [...keys, 'league:0', market.key, ...own, `challenge:${fed.id}`];
  const common = { settings: {}, grouping: { by: 'category' }, shape: 'binary', part: { kind: 'all' } };
  const me = ledger.db.column<string>("SELECT id FROM entries JOIN forecasters USING (seq) WHERE name = 'Me'")[0];
  const inputs = [
    undefined,
    {},
    { sort: 'gap' },
    { name: 'trial' },
    { filter: { shape: 'binary' } },
    { search: 'secret' },
    { by: 'assumption' },
    { line: 'Rain by Friday? 80%' },
    ...[id, fed.id].map((one) => ({ id: one })),
    { ...common, first: 'Me', second: 'Ana', row: 'Me', forecaster: me },
    { ...common, first: 'model', second: 'other', row: 'market' },
    ...events.flatMap((event) => [{ event }, { filter: { events: [event] } }]),
  ];
  const WRITES = /changes|setBlindMode|forecast$|submit|add|amend|dismiss|restore|Position|orderBook/;
  const [leaks, unanswered] = [new Set<string>(), new Set<string>()];
  for (const role of ['reader', 'forecaster'] as const) {
    const { client: theirs } = await addTeammate(role, role);
    const note = (name: string, input: unknown, reply: unknown) => {
      const text = JSON.stringify(reply ?? null).replace(/[0-9a-f]{8,}|\.\d{6,}/g, '');
      const isSealed = JSON.stringify(input ?? null).includes(id);
      for (const found of [...(text.match(SECRETS) ?? []), ...((isSealed && text.match(ON_SEALED)) || [])])
        leaks.add(`${name}: ${found}`);
      expect(text).not.toContain(KEY);
    };
    if (role === 'forecaster') {
      clock.advance(10 * 60_000);
      const saved = await forecast(theirs, market.key, 0.5);
      expect(saved.warning).toContain('not up to date');
      const claim = (await theirs.claims.list({})).claims[0]!.claim_id;
      const order = theirs.claims.takePosition({ claim, side: 'yes', stakeUsd: 1, nonce: nonce() });
      note('trading', null, [saved, await order.catch(({ message }) => message)]);
    }
    for (const { feature, key, name, meta, inputSchema } of routes) {
      if (!hasRole({ name: role, role }, meta.role) || WRITES.test(name)) continue;
      const schema = inputSchema as any;
      const fitting = inputs.filter((input) => (schema ? schema.safeParse(input).success : !input));
      unanswered.add(name);
      for (const input of new Map(fitting.map((one) => [JSON.stringify(schema?.parse(one)), one])).values()) {
        const reply = await (theirs as any)[feature][key](input).then(
          (output: unknown) => (unanswered.delete(name), output),
          ({ message }: Error) => message,
        );
        note(name, input, reply);
      }
    }
  }
  expect([...leaks]).toEqual([]);
  expect([...unanswered], 'Give these an input that they accept').toEqual([]);

  // The markers are really there.
  const owners = await Promise.all([
    ...events.map((event) => client.events.get({ event })),
    client.compare.pair({ settings: {}, first: 'Me', second: 'Ana' }),
  ]);
  const words = ['open', 'theirs', 'wording', 'resolved', 'note', 'evidence', 'file', 'tag'].map(
    (one) => `secret-${one}`,
  );
  expect(JSON.stringify(owners).match(SECRETS)).toEqual(
    expect.arrayContaining([...words, '0.4242', '127.0.0.1', 'Bad request', 'planted-person-rationale']),
  );
}, 60_000);
