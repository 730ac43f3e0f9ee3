import type { Ledger } from '../ledger/ledger.ts';

export interface Clock {
  now(): number;
  /** Rejects if the signal aborts first. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

/** API keys that the user has typed in. They never reach the workspace. */
export interface KeyStore {
  /** `memory` where there is no keychain: keys are then lost on quitting. */
  readonly storage: 'keychain' | 'memory';
  get(name: string): string | undefined;
  set(name: string, key: string): void;
  delete(name: string): void;
}

/** All that a feature needs from outside. */
export interface Dependencies {
  ledger: Ledger;
  /** For waiting. Take the time of anything recorded from `ledger.now()`. */
  clock: Clock;
  fetch: typeof fetch;
  env: Readonly<Record<string, string | undefined>>;
  keys: KeyStore;
}
