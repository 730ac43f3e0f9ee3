import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Clock, Dependencies, KeyStore } from '../dependencies.ts';
import { openLedger } from '../ledger/ledger.ts';
import { type JsonFile, jsonFile } from './json-file.ts';

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms, signal) => sleep(ms, undefined, { signal }),
};

export function memoryKeyStore(): KeyStore {
  const keys = new Map<string, string>();
  return {
    storage: 'memory',
    get: (name) => keys.get(name),
    set: (name, key) => void keys.set(name, key),
    delete: (name) => void keys.delete(name),
  };
}

/** The app's own folder, which the window and the command line share. */
export function homeDirectory(env: Dependencies['env']): string {
  if (env.RECKONER_HOME) return resolve(env.RECKONER_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Reckoner');
  if (process.platform === 'win32') return join(env.APPDATA || join(homedir(), 'AppData', 'Roaming'), 'Reckoner');
  return join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'Reckoner');
}

export function demoDirectory(env: Dependencies['env']): string {
  return join(homeDirectory(env), 'demo');
}

function lastOpened(env: Dependencies['env']): JsonFile<string> {
  return jsonFile(join(homeDirectory(env), 'workspace.json'), z.string(), join(homeDirectory(env), 'workspace'));
}

/** Makes a folder the app's own workspace, for the next start and for the command line. */
export function rememberWorkspace(directory: string, env: Dependencies['env']): void {
  lastOpened(env).write(directory);
}

export function workspaceDirectory(chosen: string | undefined, env: Dependencies['env']): string {
  return resolve(chosen || env.RECKONER_WORKSPACE || lastOpened(env).read());
}

/** Opens a workspace with the real clock, network and environment, except where the caller brings its own. */
export function openWorkspace(directory: string, own: Partial<Omit<Dependencies, 'ledger'>> = {}): Dependencies {
  const clock = own.clock ?? systemClock;
  return {
    ledger: openLedger(directory, () => clock.now()),
    clock,
    fetch: own.fetch ?? globalThis.fetch,
    env: own.env ?? process.env,
    keys: own.keys ?? memoryKeyStore(),
  };
}
