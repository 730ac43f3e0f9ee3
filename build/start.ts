import { resolve } from 'node:path';
import { Command } from '@commander-js/extra-typings';
import manifest from '../package.json' with { type: 'json' };
import { ensureBuilt } from './bundle.ts';
import { ELECTRON_FLAGS, ensureElectron } from './electron-binary.ts';
import { ROOT, run, say } from './shell.ts';
import { hasDisplay } from './window-run.ts';

/** npm runs scripts in the project's root, but a path is typed from wherever the user stands. */
const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

const program = new Command('npm start --')
  .argument('[bundles...]', '.reckoner files to verify in the window')
  .option('--workspace <dir>', "the workspace's folder", fromCaller)
  .option('--port <n>', 'the port to serve on, where there is no window')
  .showHelpAfterError()
  .parse();
const options = program.opts();
const workspace = options.workspace ? [`--workspace=${options.workspace}`] : [];

/** Returns why the window could not be used, or never returns. */
function openWindow(): string {
  if (!hasDisplay()) return 'There is no display';
  const electron = ensureElectron();
  if ('missing' in electron) return electron.missing;
  const args = [ROOT, ...ELECTRON_FLAGS, ...workspace, ...program.args.map(fromCaller)];
  if (run(electron.path, args) === 0) process.exit(0);
  return 'Electron stopped with an error';
}

ensureBuilt();
say(`${openWindow()}, so the workbench is served to your browser instead.`);
// In this process, so that a signal sent to it stops the server too.
process.argv.splice(2, Infinity, 'serve', ...workspace, ...(options.port ? ['--port', options.port] : []));
await import(new URL(`../${manifest.bin.reckoner}`, import.meta.url).href);
