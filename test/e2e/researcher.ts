import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toCsv } from '../../shared/presentation/csv.ts';
import { fixturePath } from '../support/imports.ts';
import { answerFor, type ModelRequest, startModelServer } from '../support/model-server.ts';
import { hasRealData, realData } from '../support/real-data.ts';

/** A number from 0 to 1 that depends only on the text. */
const chanceOf = (text: string) => createHash('sha256').update(text).digest().readUInt32BE() / 2 ** 32;

function madeUpSubset(events: number) {
  const rows = Array.from({ length: events }, (_, index) => {
    const close = Date.UTC(2026, 0, 5 + index);
    const cents = 15 + Math.floor(70 * chanceOf(`price ${index}`));
    const isHome = chanceOf(`winner ${index}`) < cents / 100;
    const quote = (side: string, bid: number) => ({
      ticker: `KXMATCH-${index}-${side}`,
      status: 'active',
      close_time: '2026-06-30T20:00:00Z',
      yes_bid: bid,
      yes_ask: bid + 2,
      no_bid: 98 - bid,
      no_ask: 100 - bid,
      volume: 120,
      rules_primary: `If ${side} wins match ${index}, the market resolves to Yes.`,
    });
    return [
      `KXMATCH-${index}`,
      `Who wins match ${index}?`,
      index % 3 ? 'Sports' : 'Politics',
      '["Home", "Away"]',
      new Date(close).toISOString(),
      JSON.stringify({ Home: Number(isHome), Away: Number(!isHome) }),
      JSON.stringify([
        { title: 'Form guide', summary: 'Both won last week.', url: 'https://example.com/form', ranking: 1 },
      ]),
      JSON.stringify({ Home: quote('Home', cents), Away: quote('Away', 98 - cents) }),
      new Date(close - (index % 2 ? 30 : 120) * 3_600_000).toISOString(),
    ];
  });
  const header = 'event_ticker,title,category,markets,close_time,market_outcome,sources,market_info,snapshot_time';
  return toCsv([header.split(','), ...rows]);
}

/** The Prophet Arena subset and a ForecastBench round: the public files, or made-up ones of the same shapes. */
export function researchFiles(folder: string) {
  if (hasRealData) {
    const names = ['2026-03-01-llm.json', '2026-03-01_resolution_set.json'].map((name) => `forecastbench/${name}`);
    return { paths: ['prophet-arena/subset_data_100.csv', ...names].map(realData), subset: 100, events: 2349 };
  }
  const subset = join(folder, 'subset.csv');
  writeFileSync(subset, madeUpSubset(48));
  return { paths: [subset, ...['questions.json', 'resolutions.json'].map(fixturePath)], subset: 48, events: 53 };
}

/** Near the price where one is shown, and otherwise near an even split. Every model strays as far, in its own way. */
function guess(request: ModelRequest) {
  const { model = 'agent', markets, format, json } = request;
  const text: string = format === 'predict' ? json.description : request.prompt;
  const asks = new Map(
    Array.from(text.matchAll(/^(".*"): .*YES ask ([\d.]+)/gm), ([, name, ask]) => [name, Number(ask)]),
  );
  const probabilityOf = (market: string) => {
    const start = Math.min(0.97, Math.max(0.02, asks.get(JSON.stringify(market)) ?? 1 / Math.max(2, markets.length)));
    const odds = (start / (1 - start)) * Math.exp(2 * chanceOf(model + market + start) - 1);
    return Number((odds / (1 + odds)).toFixed(3));
  };
  return answerFor(request, probabilityOf, `The preview [1] moves ${model} a little from where it started.`);
}

/** One server for the models and one for the agent. They count what they are asked, and can stall or talk nonsense. */
export async function startForecasters() {
  const state = {
    /** The calls that got a usable reply, those that got none, and those that got nonsense. */
    answered: [] as ModelRequest[],
    stalled: [] as ModelRequest[],
    botched: [] as ModelRequest[],
    stallsAfter: Number.POSITIVE_INFINITY,
    botches: (() => false) as (request: ModelRequest) => boolean,
  };
  const script = (request: ModelRequest) => {
    if (state.answered.length >= state.stallsAfter) return void state.stalled.push(request);
    const isBotched = state.botches(request);
    state[isBotched ? 'botched' : 'answered'].push(request);
    return isBotched ? 'I would rather not say.' : guess(request);
  };
  const [models, agent] = await Promise.all([startModelServer(script), startModelServer(script)]);
  const close = () => models.close().then(agent.close);
  return Object.assign(state, { modelsUrl: `${models.url}/v1`, agentUrl: agent.url, [Symbol.asyncDispose]: close });
}
