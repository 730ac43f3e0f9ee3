import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runCli } from '../support/cli.ts';
import { answerFor, startModelServer } from '../support/model-server.ts';
import { type Line, reckoner } from './measure.ts';

const CALLS = 1000;
const LATENCY_MS = 200;
const AT_ONCE = 16;

/** Timed at the server, from the first request in to the last reply out. */
export async function measureCalls(scratch: string): Promise<Line[]> {
  const [workspace, file] = [join(scratch, 'calls'), join(scratch, 'calls.csv')];
  const rows = Array.from({ length: CALLS }, (_, index) => `Event ${index},0.5,0.4,2025-01-01,2025-01-09,yes\n`);
  writeFileSync(file, `event,probability,market_probability,forecast_time,close_time,outcome\n${rows.join('')}`);
  reckoner(workspace, 'import', file);

  let [first, last] = [0, 0];
  await using server = await startModelServer(async (request) => {
    first ||= performance.now();
    await sleep(LATENCY_MS);
    last = performance.now();
    return answerFor(request);
  });
  const model = [
    '--provider',
    'openai-compatible',
    '--base-url',
    `${server.url}/v1`,
    '--model',
    'm',
    '--concurrency',
    String(AT_ONCE),
  ];
  reckoner(workspace, 'forecasters', 'add', 'model', ...model);
  const { stderr } = await runCli(workspace, ['forecast', '--forecaster', 'model']);
  if (server.calls.length !== CALLS) throw new Error(`${server.calls.length} calls were made: ${stderr}`);
  const share = (CALLS * LATENCY_MS) / AT_ONCE / (last - first);
  const result = `${(share * 100).toFixed(0)}% of the ideal rate (${((last - first) / 1000).toFixed(1)} s)`;
  return [
    { work: `${CALLS} calls of ${LATENCY_MS} ms, ${AT_ONCE} at a time`, result, target: '90%', isMet: share >= 0.9 },
  ];
}
