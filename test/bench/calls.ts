import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runCli } from '../support/cli.ts';
import { answerFor, startModelServer } from '../support/model-server.ts';
import { clientThrough, launch, longestBlock } from './drive.ts';
import { type Line, reckoner } from './measure.ts';

const CALLS = 1000;
const LATENCY_MS = 200;
const AT_ONCE = 16;

const LARGE_RUN = 13_000;

/** A workspace of this many events, each with one round, and a priced model at this server. */
function workspaceOf(scratch: string, events: number, url: string) {
  const [workspace, file] = [join(scratch, `calls-${events}`), join(scratch, `calls-${events}.csv`)];
  const rows = Array.from({ length: events }, (_, index) => `Event ${index},0.5,0.4,2025-01-01,2025-01-09,yes\n`);
  writeFileSync(file, `event,probability,market_probability,forecast_time,close_time,outcome\n${rows.join('')}`);
  reckoner(workspace, 'import', file);
  const model = ['--provider', 'openai-compatible', '--base-url', `${url}/v1`, '--model', 'm'];
  const options = ['--concurrency', String(AT_ONCE), '--input-price', '1', '--output-price', '1'];
  reckoner(workspace, 'forecasters', 'add', 'model', ...model, ...options);
  return workspace;
}

/** In the window's main process, from the request until the run has made some hundreds of calls, with its list polled. */
export async function measureStart(scratch: string): Promise<Line[]> {
  if (!process.env.RECKONER_TEST_ELECTRON) return [];
  await using server = await startModelServer((request) => sleep(LATENCY_MS, answerFor(request)));
  const env = { RECKONER_HOME: join(scratch, 'home'), RECKONER_WORKSPACE: workspaceOf(scratch, LARGE_RUN, server.url) };
  await using app = await launch(join(import.meta.dirname, '../..'), 'nav', env);
  const client = await clientThrough(app.page);
  const callsMade = async (count: number) => {
    while ((await client.runs.list())[0]!.calls < count) await sleep(LATENCY_MS);
  };
  const blocks = {
    [`starting ${LARGE_RUN} calls`]: await longestBlock(app.electron, async () => {
      await client.runs.start({ forecasters: ['model'], maxCostUsd: 1000 });
      await callsMade(3 * AT_ONCE);
    }),
    'that run going on': await longestBlock(app.electron, () => callsMade(400)),
  };
  return Object.entries(blocks).map(([name, ms]) => ({
    work: `longest block: ${name}`,
    result: `${ms.toFixed(0)} ms`,
    target: '50 ms',
    isMet: ms <= 50,
  }));
}

/** Timed at the server, from the first request in to the last reply out. */
export async function measureCalls(scratch: string): Promise<Line[]> {
  let [first, last] = [0, 0];
  await using server = await startModelServer(async (request) => {
    first ||= performance.now();
    await sleep(LATENCY_MS);
    last = performance.now();
    return answerFor(request);
  });
  const workspace = workspaceOf(scratch, CALLS, server.url);
  const { stderr } = await runCli(workspace, ['forecast', '--forecaster', 'model']);
  if (server.calls.length !== CALLS) throw new Error(`${server.calls.length} calls were made: ${stderr}`);
  const share = (CALLS * LATENCY_MS) / AT_ONCE / (last - first);
  const result = `${(share * 100).toFixed(0)}% of the ideal rate (${((last - first) / 1000).toFixed(1)} s)`;
  return [
    { work: `${CALLS} calls of ${LATENCY_MS} ms, ${AT_ONCE} at a time`, result, target: '90%', isMet: share >= 0.9 },
  ];
}
