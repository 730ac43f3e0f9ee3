import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import manifest from '../package.json' with { type: 'json' };
import { ensureBuilt } from './bundle.ts';
import { hasDisplay } from './display.ts';
import { ELECTRON_FLAGS, ensureElectron } from './electron-binary.ts';
import { ROOT, run, say } from './shell.ts';
import { ensureSystemPackages, WINDOW_PACKAGES } from './system-packages.ts';

const { values } = parseArgs({ options: { workspace: { type: 'string' }, port: { type: 'string' } } });
const workspace = values.workspace ? [`--workspace=${resolve(process.env.INIT_CWD ?? '.', values.workspace)}`] : [];

/** Returns why the window could not be used, or never returns. */
function openWindow(): string {
  if (!hasDisplay()) return 'There is no display';
  ensureSystemPackages(WINDOW_PACKAGES);
  const electron = ensureElectron();
  if ('missing' in electron) return electron.missing;
  if (run(electron.path, [ROOT, ...ELECTRON_FLAGS, ...workspace]) === 0) process.exit(0);
  return 'Electron stopped with an error';
}

ensureBuilt();
say(`${openWindow()}, so the workbench is served to your browser instead.`);
// In this process, so that a signal sent to it stops the server too.
process.argv.splice(2, Infinity, 'serve', ...workspace, ...(values.port ? ['--port', values.port] : []));
await import(new URL(`../${manifest.bin.reckoner}`, import.meta.url).href);
