import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Dependencies } from '../dependencies.ts';

/** The app's own folder, which the window and the command line share. */
export function homeDirectory(env: Dependencies['env']): string {
  if (env.RECKONER_HOME) return resolve(env.RECKONER_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Reckoner');
  if (process.platform === 'win32') return join(env.APPDATA || join(homedir(), 'AppData', 'Roaming'), 'Reckoner');
  return join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'Reckoner');
}
