import { ensureElectron } from './electron-binary.ts';
import { capture, run } from './shell.ts';
import { ensureSystemPackages } from './system-packages.ts';

export const XVFB_OPTIONS = ['-a', '-s', '-screen 0 1600x1200x24'];

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Runs a Node script that opens windows, on a virtual display if there is one. Returns its exit code, or why it could not. */
export function runWithWindows(args: string[]): number | { missing: string } {
  if (!hasDisplay()) ensureSystemPackages(['xvfb', 'xauth']);
  const electron = ensureElectron();
  if ('missing' in electron) return electron;
  const env = { RECKONER_TEST_ELECTRON: electron.path };
  if (process.platform === 'linux' && capture('xvfb-run', ['--help']).ok) {
    return run('xvfb-run', [...XVFB_OPTIONS, process.execPath, ...args], { ...env, RECKONER_TEST_XVFB: '1' });
  }
  return hasDisplay() ? run(process.execPath, args, env) : { missing: 'There is no display and no Xvfb' };
}
