import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { bodiesOf } from '../support/forecasting.ts';
import { realData } from '../support/real-data.ts';
import { tempDirectory, testWorkspace } from '../support/workspace.ts';
import { trainedModel } from './model.ts';
import { startLlama } from './server.ts';

/** There are 100. So small a model shows the plumbing, and no skill. */
const EVENTS = Number(process.env.RECKONER_LLAMA_EVENTS ?? 3);

test('the subset is imported, forecast by a trained model, scored, bundled and verified', async () => {
  const llama = await startLlama(trainedModel(), 4096);
  onTestFinished(llama.stop);
  const { directory, ledger } = testWorkspace();
  const reckoner = async (...args: string[]) => (await runCli(directory, [...args, '--json'])).json();

  await reckoner('import', realData('prophet-arena/subset_data_100.csv'));
  const [market] = (await reckoner('score')).rows;
  expect(market).toMatchObject({ events: 87, probabilities: 592, brier: expect.closeTo(0.168662, 6) });

  const server = ['--preset', 'llama.cpp', '--base-url', `${llama.url}/v1`, '--model', 'smollm2-135m-instruct'];
  const limits = ['--context-tokens', '4096', '--max-output-tokens', '400', '--timeout', '900', '--concurrency', '1'];
  await reckoner('forecasters', 'add', 'smol', ...server, ...limits, '--free');
  const events = bodiesOf(ledger, 'question').map(({ event }) => event);
  await reckoner('forecast', '--forecaster', 'smol', '--context', 'market', '--event', ...events.slice(0, EVENTS));
  expect(bodiesOf(ledger, 'attempt').length).toBeGreaterThanOrEqual(EVENTS);

  const smol = (await reckoner('score')).rows.find(({ forecaster }) => forecaster === 'smol');
  expect(smol).toMatchObject({ provenance: 'backtest', brier: expect.any(Number) });
  expect(await reckoner('verify')).toMatchObject({ ok: true });
  const bundle = join(tempDirectory(), 'smol.reckoner');
  await reckoner('export', bundle);
  const verified = await reckoner('verify', bundle);
  expect(verified).toMatchObject({ ok: true, confirmed: true });
  expect(verified.scores.rows).toContainEqual(expect.objectContaining({ forecaster: 'smol', brier: smol.brier }));
}, 7_200_000);
