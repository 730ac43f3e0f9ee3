import { ensureBuilt } from './bundle.ts';
import { hasDisplay } from './display.ts';
import { ensureElectron } from './electron-binary.ts';
import { capture, run, say, script } from './shell.ts';
import { ensureSystemPackages, VIRTUAL_DISPLAY_PACKAGES, WINDOW_PACKAGES } from './system-packages.ts';

const PLAYWRIGHT = [script('@playwright/test/cli.js'), 'test'];

function skipWindowTests(reason: string): number {
  say(`${reason}, so these window tests were skipped:\n${capture(process.execPath, [...PLAYWRIGHT, '--list']).output}`);
  if (process.env.CI !== 'true') return 0;
  say('Under CI=true a skip is a failure.');
  return 1;
}

function runWindowTests(only: string[]): number {
  ensureSystemPackages(hasDisplay() ? WINDOW_PACKAGES : [...WINDOW_PACKAGES, ...VIRTUAL_DISPLAY_PACKAGES]);
  const electron = ensureElectron();
  if ('missing' in electron) return skipWindowTests(electron.missing);
  const env = { RECKONER_TEST_ELECTRON: electron.path };
  if (process.platform === 'linux' && capture('xvfb-run', ['--help']).ok) {
    return run('xvfb-run', ['-a', '-s', '-screen 0 1600x1200x24', process.execPath, ...PLAYWRIGHT, ...only], env);
  }
  return hasDisplay()
    ? run(process.execPath, [...PLAYWRIGHT, ...only], env)
    : skipWindowTests('There is no display and no Xvfb');
}

// `npm test -- window [FILE]` runs the window tests alone.
const [part, ...only] = process.argv.slice(2);
ensureBuilt();
const others = part === 'window' ? 0 : run(process.execPath, [script('vitest/vitest.mjs'), 'run']);
process.exitCode = runWindowTests(only) || others;
