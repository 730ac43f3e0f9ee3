import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { tinyModel } from '../support/local-model.ts';
import { answerFor, startModelServer } from '../support/model-server.ts';
import { typed, USER_ENV } from './user.ts';

const SUBSET = join(import.meta.dirname, '../fixtures/imports/subset.csv');
const COMMAND = join('node_modules', '.bin', 'reckoner');
const INSTALLED = join('node_modules', 'reckoner');
const systemNode = (await typed('.', 'node -p process.versions.node')).trim();

describe.each(['tarball', 'git'])(`installed from %s, with Node ${systemNode} on PATH`, (way) => {
  const folder = join(inject('installs'), way);
  const reckoner = (words: string, workspace = 'work') => typed(folder, `${COMMAND} ${words} --workspace ${workspace}`);

  test('the command imports, forecasts and scores', async () => {
    await using model = await startModelServer((request) =>
      answerFor(request, (_, index) => (index === 0 ? 0.8 : 0.2)),
    );
    await reckoner(`import "${SUBSET}"`);
    await reckoner(`forecasters add Local --provider openai-compatible --base-url ${model.url}/v1 --model small`);
    await reckoner('forecast --forecaster Local');
    const { rows } = JSON.parse(await reckoner('score --json'));
    expect(model.calls).toHaveLength(2);
    expect(rows).toContainEqual(expect.objectContaining({ forecaster: 'Local', brier: expect.closeTo(0.04, 12) }));
  });

  test('it serves the workbench, scores in a worker thread, and stops when asked', async () => {
    await reckoner(`import "${SUBSET}"`, 'served');
    const args = [join(INSTALLED, manifest.bin.reckoner), 'serve', '--json', '--workspace', 'served'];
    const server = spawn('node', args, { cwd: folder, env: USER_ENV });
    onTestFinished(() => void server.kill());
    const [line] = await once(createInterface(server.stdout), 'line');
    const { url, token } = JSON.parse(line);
    const page = await (await fetch(new URL('/', url))).text();
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)![1]!, url));
    expect(script.headers.get('content-type')).toContain('javascript');
    const scores = await fetch(new URL('/rpc/scores/leaderboard', url), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ json: {} }),
    });
    expect(await scores.json()).toMatchObject({
      json: { rows: expect.arrayContaining([expect.objectContaining({ forecaster: 'market' })]) },
    });

    server.kill();
    const [code] = await once(server, 'exit');
    // Windows has no signal with which to ask.
    if (process.platform !== 'win32') expect(code).toBe(0);
    await expect(fetch(url)).rejects.toThrow('fetch failed');
  });

  test('it runs a GGUF file, with no build for a graphics card', async () => {
    writeFileSync(join(folder, 'tiny.gguf'), tinyModel());
    await reckoner('forecasters add tiny --provider local --model tiny.gguf', 'local');
    expect(await reckoner('forecasters test tiny', 'local')).toContain('It answered a test question');
    expect(readdirSync(join(folder, 'node_modules', '@node-llama-cpp')).join()).not.toMatch(/cuda|vulkan/);
  });

  test('an MCP client can start it', async ({ task }) => {
    const patience = { timeout: task.timeout };
    const token = (await reckoner('agents add scout', 'agents')).trim();
    const client = new Client({ name: 'test', version: '1' });
    onTestFinished(() => client.close());
    await client.connect(
      new StdioClientTransport({
        command: join(folder, COMMAND),
        args: ['mcp', '--workspace', join(folder, 'agents')],
        env: { PATH: USER_ENV.PATH, RECKONER_AGENT_TOKEN: token },
        stderr: 'ignore',
      }),
      patience,
    );
    expect(JSON.stringify(await client.callTool({ name: 'whoami', arguments: {} }, undefined, patience))).toContain(
      'scout',
    );
  });

  test('it holds the build, the examples and the licences, and no sources', () => {
    const held = readdirSync(join(folder, INSTALLED)).filter((name) => name !== 'node_modules');
    expect(held.sort()).toEqual(['LICENSE', 'README.md', 'dist', 'examples', 'package.json']);
    const notices = readFileSync(join(folder, INSTALLED, 'dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const name of ['commander', 'react', 'better-sqlite3', '@fontsource-variable/inter'])
      expect(notices).toMatch(new RegExp(`^${name} \\d`, 'm'));
    expect(notices).toContain('The Apache Software Foundation');
  });
});

test.skipIf(Number.parseInt(systemNode, 10) >= 24)(
  'with no Node 24 anywhere, the command says how to get one',
  async () => {
    await expect(
      typed(join(inject('installs'), 'no-scripts'), `${COMMAND} score --workspace work`),
    ).rejects.toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(
        /^error: Reckoner needs Node 24\. This is v\d+.*\nInstall Node 24 or later, or .*install script/,
      ),
    });
  },
);
