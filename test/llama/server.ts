import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { startServer } from '../support/http.ts';

const INSTALLED = join(import.meta.dirname, '../../.cache/llama');

const isOnPath = (program: string) => spawnSync(program, ['--version']).error === undefined;

function findProgram() {
  const own = join(INSTALLED, 'bin/llama-server');
  if (existsSync(own)) return own;
  if (isOnPath('llama-server')) return 'llama-server';
  if (!isOnPath('micromamba'))
    throw new Error('Put llama-server on the PATH, or micromamba so that it can be installed.');
  console.log("Installing conda-forge's llama.cpp into .cache/llama.");
  execFileSync('micromamba', ['create', '-y', '-p', INSTALLED, '-c', 'conda-forge', 'llama.cpp=*=cpu*']);
  return own;
}

export async function startLlama(model: string, contextTokens: number) {
  const probe = await startServer(() => undefined);
  await probe.close();
  const options = `--host 127.0.0.1 --port ${new URL(probe.url).port} -c ${contextTokens} -np 1 -t 1 --seed 1`;
  const args = ['-m', model, ...options.split(' '), '--chat-template', 'chatml', '--offline'];
  const child = spawn(findProgram(), args, { stdio: 'ignore' });
  const exit = once(child, 'exit');
  const stop = async () => {
    child.kill('SIGKILL');
    await exit;
  };
  const isReady = async () => (await fetch(`${probe.url}/health`)).ok;
  await vi
    .waitUntil(() => isReady().catch(() => false), { timeout: 120_000, interval: 200 })
    .catch(async () => {
      await stop();
      throw new Error(`llama-server did not start with ${model}.`);
    });
  return { url: probe.url, stop };
}
