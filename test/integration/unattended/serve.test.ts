import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, fstatSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { ARENA_DEFAULTS } from '../../../shared/contract/arenas.ts';
import { HOUR, toInstant } from '../../../shared/model/time.ts';
import { MAIN, runCli, startCli } from '../../support/cli.ts';
import { bodiesOf } from '../../support/forecasting.ts';
import { answerFor, startModelServer } from '../../support/model-server.ts';
import { startVenueServer } from '../../support/venue-server.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { DOLLAR_A_CALL } from '../arena/setup.ts';

const UNIT = readFileSync(join(import.meta.dirname, '../../../examples/reckoner.service'), 'utf8');
const SLOWLY = { timeout: 60_000 };
const onLinux = { skip: process.platform !== 'linux' };

test(
  "the unit's command serves, runs, publishes and backs up, and a stop loses nothing in flight",
  onLinux,
  async () => {
    const mayAnswer = Promise.withResolvers<void>();
    await using venues = await startVenueServer();
    await using models = await startModelServer((call) => mayAnswer.promise.then(() => answerFor(call)));
    const state = tempDirectory();
    const { client, ledger } = testWorkspace({}, join(state, 'workspace'));
    await client.forecasters.save({ name: 'model', settings: models.settings(), price: DOLLAR_A_CALL });
    const settings = { ...ARENA_DEFAULTS, forecasters: ['model'], dailyBudgetUsd: 5, gatherNews: false };
    await client.arenas.add({ name: 'Main', settings });
    venues.addEvent('kalshi');
    const deadline = toInstant(Date.now() + HOUR);
    const terms = { title: 'Will it open?', deadline, settlesAt: deadline, rule: { shape: 'binary' as const } };
    const { id } = await client.challenges.publish({ draft: { ...terms, source: { kind: 'manual', name: 'Clerk' } } });
    const entrant = await client.agents.add({ name: 'Entrant' });

    const line = /^ExecStart=reckoner (.*)$/m.exec(UNIT)![1]!;
    const words = line.replace('--port 7325', '--port 0').split(' ');
    const args = words.map((word) => word.replace('/var/lib/reckoner', state));
    const child = startCli(tempDirectory(), args, venues.env);
    onTestFinished(() => void child.kill('SIGKILL'));
    let journal = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (journal += chunk));
    const [first] = await once(createInterface(child.stdout), 'line');
    const { origin } = new URL(first.split(' ').at(-1));
    const health = () => fetch(`${origin}/health`).then(({ status }) => status, String);
    await expect.poll(() => journal, SLOWLY).toMatch(/UTC Backed up: \d+ entries, verified/);
    await expect.poll(() => existsSync(join(state, 'site', 'index.html')), SLOWLY).toBe(true);
    await expect.poll(() => models.calls.length, SLOWLY).toBe(1);
    expect(await health()).toBe(200);

    const headers = { authorization: `Bearer ${entrant.token}`, 'content-type': 'application/json' };
    const submission = request(`${origin}/v1/submissions`, {
      method: 'POST',
      headers: { ...headers, expect: '100-continue' },
    });
    await once(submission, 'continue');
    child.kill('SIGTERM');
    await expect.poll(health, SLOWLY).toContain('fetch failed');
    submission.end(JSON.stringify({ challenge: id, answer: { probability: 0.7391 } }));
    expect((await once(submission, 'response'))[0].resume().statusCode).toBe(201);
    await expect.poll(() => journal, SLOWLY).toContain('Stopping.');
    mayAnswer.resolve();
    expect(await once(child, 'close')).toEqual([0, null]);

    expect([bodiesOf(ledger, 'forecast').length, models.calls.length]).toEqual([2, 1]);
    expect(readdirSync(join(state, 'backups'))).toHaveLength(1);
    expect(journal).toMatch(/UTC Main: kalshi:\S+ Took a round/);
    const tokenFile = join(state, 'owner-token');
    for (const secret of [readFileSync(tokenFile, 'utf8'), entrant.token, '7391'])
      expect(journal).not.toContain(secret);
    expect(statSync(tokenFile).mode & 0o777).toBe(0o600);
  },
);

test("the owner's token stays out of the journal, even with no option", onLinux, async () => {
  const directory = tempDirectory();
  const file = join(directory, 'journal');
  const journal = openSync(file, 'a');
  const { dev, ino } = fstatSync(journal, { bigint: true });
  const env = { RECKONER_HOME: directory, RECKONER_WORKSPACE: directory, JOURNAL_STREAM: `${dev}:${ino}` };
  const child = spawn(process.execPath, [MAIN, 'serve', '--json'], { env, stdio: ['ignore', journal, journal] });
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(() => readFileSync(file, 'utf8'), SLOWLY).toContain('To sign in');
  const { url, tokenFile } = JSON.parse(readFileSync(file, 'utf8').split('\n')[0]!);
  const token = readFileSync(tokenFile, 'utf8');
  expect(readFileSync(file, 'utf8')).not.toContain(token);
  const health = await fetch(new URL('/health', url), { headers: { authorization: `Bearer ${token}` } });
  expect(await health.json()).toHaveProperty('causes');
});

test('backups are refused a place in the published folder', async () => {
  const site = tempDirectory();
  const { code, stderr } = await runCli(tempDirectory(), ['serve', '--publish', site, '--backups', join(site, 'old')]);
  expect([code, stderr, readdirSync(site)]).toEqual([2, expect.stringContaining('inside the published folder'), []]);
});

test('systemd accepts the unit', { skip: !existsSync('/usr/bin/systemd-analyze') }, () => {
  const file = join(tempDirectory(), 'reckoner.service');
  // It insists that the program is installed.
  writeFileSync(file, UNIT.replace('ExecStart=reckoner', 'ExecStart=true'));
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', file], { encoding: 'utf8' });
  expect([status, stderr.split('\n').filter((line) => line.includes('reckoner'))]).toEqual([0, []]);
});
