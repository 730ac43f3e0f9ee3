import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { drainRuns } from '../../../electron/forecasting/jobs/queue.ts';
import { OUTSIDE_SERVICES } from '../../../shared/contract/services.ts';
import { MAIN, NODE_COMPILE_CACHE } from '../../support/cli.ts';
import { startFeedServer } from '../../support/feed-server.ts';
import { startServer } from '../../support/http.ts';
import { answerFor, type Script, startModelServer } from '../../support/model-server.ts';
import { startSearchServer } from '../../support/search-server.ts';
import { addMatches } from '../../support/studies.ts';
import { startTimestampAuthority } from '../../support/timestamp-authority.ts';
import { day, ended, traded } from '../../support/venue-past.ts';
import { startVenueServer } from '../../support/venue-server.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { PATH, PRICE } from '../commands/setup.ts';
import { blocksIn, MANUAL, proseIn, readPage, ROOT } from './pages.ts';

type Need = 'tracked' | 'models' | 'resolved' | 'answers';

/** What a page tells its reader to have first. The others start with no workspace. */
const NEEDS: Record<string, Need[]> = {
  'docs/ask-models.md': ['tracked'],
  'docs/read-scores.md': ['models', 'resolved', 'answers'],
  'docs/experiments.md': ['models', 'resolved'],
  'docs/agents.md': ['models', 'tracked'],
  'docs/run-an-arena.md': ['models'],
  'docs/share.md': ['models', 'resolved', 'answers'],
};

const reply: Script = (request) => {
  if (request.prompt.includes('"recognised"')) return '{"recognised": false}';
  if (request.prompt.includes('bullish')) return '{"probabilities": {"bullish": 0.5, "neutral": 0.2, "bearish": 0.3}}';
  return answerFor(request);
};

async function startStandIns() {
  const servers = {
    venues: await startVenueServer(),
    feeds: await startFeedServer(),
    search: await startSearchServer({ stories: [{ title: 'The Fed weighs a cut in March' }] }),
    models: await startModelServer(reply),
    authority: await startTimestampAuthority(),
    publisher: await startServer(() => ({
      body: readFileSync(join(ROOT, 'test/fixtures/imports/subset.csv'), 'utf8'),
    })),
    // Whatever an example sends beyond this computer stops here.
    proxy: await startServer(() => ({ status: 502 })),
  };
  for (const { close } of Object.values(servers)) onTestFinished(close);
  const { venues, feeds, search, models, authority, publisher, proxy } = servers;
  feeds.fillForProbes();
  venues.addEvent('kalshi', {
    id: 'KXFED-27MAR',
    title: 'What will the Fed do in March?',
    markets: [
      { label: 'Cut', price: 0.4 },
      { label: 'Hold', price: 0.6 },
    ],
  });
  venues.addEvent('kalshi', {
    id: 'KXBUDGET-26FEB',
    category: 'Politics',
    close: day(20),
    markets: [traded('Passes', 0.7, ended('yes', 20))],
  });
  const env = {
    ...Object.fromEntries(Object.keys(OUTSIDE_SERVICES).map((id) => [`RECKONER_${id.toUpperCase()}_URL`, 'none'])),
    ...venues.env,
    ...feeds.env,
    ...search.env,
    ...authority.env,
    RECKONER_HUGGINGFACE_URL: publisher.url,
    HTTP_PROXY: proxy.url,
    HTTPS_PROXY: proxy.url,
    OPENAI_API_KEY: 'made-up-key',
  };
  return { env, models };
}

async function prepare(directory: string, needs: Need[], { env, models }: Awaited<ReturnType<typeof startStandIns>>) {
  const { client, deps, ledger } = testWorkspace({ env }, directory);
  if (needs.includes('tracked')) await client.markets.track({ link: 'kalshi:KXFED-27MAR' });
  if (needs.includes('resolved')) await addMatches(ledger, 6);
  const forecasters = needs.includes('models') ? ['gpt', 'claude'] : [];
  for (const name of forecasters) {
    const settings = models.settings('openai-compatible', { model: name, cutoff: '2025-01-31' });
    await client.forecasters.save({ name, settings, price: PRICE });
  }
  if (needs.includes('answers')) {
    await client.runs.start({ forecasters });
    await drainRuns(deps);
  }
}

/** A reader's terminal, in an empty folder. Only a hosted model's address and a server's port differ from the page. */
async function openTerminal(needs?: Need[]) {
  const standIns = await startStandIns();
  const [cwd, home, bin] = [tempDirectory(), tempDirectory(), tempDirectory()];
  const workspace = join(home, 'workspace');
  if (needs) await prepare(workspace, needs, standIns);
  writeFileSync(join(bin, 'reckoner'), `#!/bin/sh\nexec node "${MAIN}" "$@"\n`, { mode: 0o755 });
  const env = { ...standIns.env, PATH: `${bin}:${PATH}`, NODE_COMPILE_CACHE, RECKONER_HOME: home };

  async function run(code: string, isServer = false) {
    // Any other program could reach beyond the stand-ins.
    expect(
      code
        .trim()
        .split('\n')
        .filter((line) => !/^(export \w+=\$\()?reckoner /.test(line)),
    ).toEqual([]);
    const script = code
      .replace(
        /--(preset|provider) (?!command|local)\S+/g,
        `$& --base-url ${standIns.models.url}/v1 --key-env OPENAI_API_KEY`,
      )
      .replace(/--port \d+/g, '--port 0')
      // `export` would hide the exit code of a command in its value.
      .replace(/^export /gm, '');
    const line = ['-aeo', 'pipefail', '-c', isServer ? `exec ${script}` : script];
    const shell = spawn('bash', line, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], detached: true });
    onTestFinished(() => {
      if (shell.exitCode === null && shell.signalCode === null) process.kill(-shell.pid!);
    });
    if (isServer) shell.stdout.once('data', () => shell.kill());
    const [stdout, stderr] = await Promise.all([text(shell.stdout), text(shell.stderr), once(shell, 'close')]);
    return { exitCode: shell.exitCode, output: stdout + stderr };
  }
  return { run, save: (name: string, code: string) => writeFileSync(join(cwd, name), code) };
}

const isRun = ({ language, mark }: { language: string; mark: string }) => language === 'sh' && mark !== 'not-run';

test.for(MANUAL.filter((page) => blocksIn(readPage(page)).some(isRun)))('the commands of %s work', async (page) => {
  const { run, save } = await openTerminal(NEEDS[page]);
  for (const block of blocksIn(readPage(page))) {
    const { language, mark, code } = block;
    if (language !== 'sh' && mark) save(mark, code);
    if (!isRun(block)) continue;
    const { exitCode, output } = await run(code, mark === 'server');
    expect(exitCode, code + output).toBe(0);
  }
});

test('a block fails if any of its commands does', async () => {
  const { run } = await openTerminal();
  expect((await run('export TOKEN=$(reckoner agents create mine)\nreckoner --version')).exitCode).toBe(2);
});

test('the only commands that are not run install something or need a public host', () => {
  const blocks = MANUAL.flatMap((page) => blocksIn(readPage(page)));
  const lines = blocks.flatMap(({ mark, code }) => (mark === 'not-run' ? code.trim().split('\n') : []));
  expect(lines.filter((line) => !/^(npm|sudo|curl https:\/\/arena\.example)\b/.test(line))).toEqual([]);
  expect(lines).toHaveLength(12);

  const otherCode = blocks.filter(({ language }) => !['sh', 'js', 'json', 'yaml', 'csv'].includes(language));
  const indented = MANUAL.flatMap((page) => proseIn(readPage(page)).match(/^ {4,}\S.*/gm) ?? []);
  expect([otherCode, indented]).toEqual([[], []]);
});
