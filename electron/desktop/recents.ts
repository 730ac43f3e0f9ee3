import { access } from 'node:fs/promises';
import { join } from 'node:path';
import type { RecentWorkspace } from '../../shared/presentation/desktop.ts';
import { LEDGER_FILE } from '../ledger/ledger.ts';
import type { Preferences } from './preferences.ts';

const MOST_KEPT = 8;

export interface Recents {
  add(directory: string): void;
  forget(directory: string): void;
  list(): Promise<RecentWorkspace[]>;
}

export function openRecents(preferences: Preferences, onChange: (directories: string[]) => void): Recents {
  const all = (): string[] => preferences.read().recentWorkspaces ?? [];
  const without = (directory: string): string[] => all().filter((other) => other !== directory);
  function keep(recentWorkspaces: string[]): void {
    preferences.update({ recentWorkspaces });
    onChange(recentWorkspaces);
  }
  // Not synchronous, since a network drive that has gone can take long to say so.
  const isMissing = (directory: string): Promise<boolean> =>
    access(join(directory, LEDGER_FILE)).then(
      () => false,
      () => true,
    );
  return {
    add: (directory) => keep([directory, ...without(directory)].slice(0, MOST_KEPT)),
    forget: (directory) => keep(without(directory)),
    list: () => Promise.all(all().map(async (directory) => ({ directory, isMissing: await isMissing(directory) }))),
  };
}
