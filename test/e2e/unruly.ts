import { serveHttp } from '../../electron/api/http.ts';
import { localClient } from '../../electron/api/router.ts';
import { runInline } from '../../electron/api/features.ts';
import { catchUp } from '../../electron/forecasting/arenas/service.ts';
import { openWorkspace, systemClock } from '../../electron/platform/workspace/open.ts';
import { ARENA_DEFAULTS } from '../../shared/contract/arenas.ts';
import type { Client } from '../../shared/contract/index.ts';
import { HOUR, toInstant } from '../../shared/model/time.ts';
import { unruly, unrulyName } from '../faults/inputs.ts';
import { answerFor, startModelServer } from '../support/model-server.ts';
import { startSearchServer } from '../support/search-server.ts';
import { startVenueServer } from '../support/venue-server.ts';
import { expect } from './app.ts';

type Text = (field: string) => string;

/** A challenge that closed an hour ago, answered by an agent over HTTP. Returns its id and one of its categories. */
async function enterChallenge(client: Client, agentUrl: string, text: Text) {
  const [outcome, other] = [text('outcome0'), text('outcome1')];
  const deadline = toInstant(Date.now() - HOUR);
  const { id } = await client.challenges.publish({
    draft: {
      title: text('challenge'),
      details: text('details'),
      deadline,
      settlesAt: deadline,
      rule: { shape: 'category', categories: [outcome, other], ordered: false },
      source: { kind: 'manual', name: text('judge') },
    },
  });
  const { token } = await client.agents.add({ name: unrulyName('agent') });
  const response = await fetch(`${agentUrl}/submissions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({
      challenge: id,
      answer: { probabilities: { [outcome]: 0.7, [other]: 0.3 } },
      rationale: `${text('thought')} [link](javascript:void(0))`,
      sources: [{ title: text('cited'), url: 'javascript:void(0)' }],
      baseRate: { probability: 0.5, referenceClass: text('class') },
      assumptions: [text('assumption')],
    }),
  });
  expect(response.status).toBe(201);
  return { id, outcome };
}

/** Fills a workspace with unruly text from all but files: a challenge, an agent, a venue, news, a model and an arena. */
export async function seedUnruly(directory: string, url: string) {
  const text: Text = (field) => unruly(field, url);
  await using venues = await startVenueServer();
  await using news = await startSearchServer({
    stories: [{ title: text('headline'), url: `${url}/story`, text: text('article') }],
  });
  await using models = await startModelServer((request) => answerFor(request, undefined, `${text('reply')} [1]`));
  const markets = [0.6, 0.4].map((price, index) => ({ label: text(`label${index}`), price }));
  venues.addEvent('kalshi', { title: text('listed'), category: text('listing'), markets });
  venues.fail({ venue: 'polymarket', status: 403 });

  let behind = 2 * HOUR;
  const clock = { ...systemClock, now: () => Date.now() - behind };
  const deps = openWorkspace(directory, { env: { ...venues.env, ...news.env }, clock });
  const host = { current: () => deps, runTask: runInline };
  const client = localClient(host);
  const server = await serveHttp(host, 0);
  const settlement = await enterChallenge(client, server.agentUrl, text).finally(() => server.close());
  behind = 0;
  await client.challenges.settleByHand({ ...settlement, evidence: text('evidence') });

  const [name, model] = [unrulyName('arena'), unrulyName('model')];
  await client.forecasters.save({
    name: model,
    settings: models.settings(),
    price: { inputPerMillion: 0, outputPerMillion: 0 },
  });
  await client.research.configure({ backEnds: ['searxng'] });
  await client.arenas.add({ name, settings: { ...ARENA_DEFAULTS, forecasters: [model], dailyBudgetUsd: 1 } });
  await catchUp(deps, { notify: () => {} });
  expect(await client.arenas.setPaused({ name, paused: true })).toMatchObject({ forecasts: 1 });
  deps.ledger.close();
}
