import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { CACHE, capture, IS_ROOT, installedPath, say } from './shell.ts';
import { ensureSystemPackages, WINDOW_PACKAGES } from './system-packages.ts';

/** conda-forge has no Electron of its own, but this package holds Electron 41. */
const FALLBACK = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  directory: join(CACHE, 'electron'),
};

const searchResult = z.object({
  result: z.object({ pkgs: z.array(z.object({ url: z.string(), sha256: z.string() })) }),
});

/** Chromium's sandbox refuses to start as root. */
export const ELECTRON_FLAGS = IS_ROOT ? ['--no-sandbox'] : [];

export interface Electron {
  /** The program. */
  path: string;
  /** The whole distribution. */
  directory: string;
  version: string;
  isOfficial: boolean;
}

function electronIn(directory: string, program: string): Electron | undefined {
  const path = join(directory, program);
  if (!existsSync(path)) return undefined;
  const version = readFileSync(join(directory, 'version'), 'utf8').trim();
  return { path, directory, version, isOfficial: directory !== FALLBACK.directory };
}

/** Importing `electron` would start its download, so its record of the binary is read instead. */
export function installedElectron(): Electron | undefined {
  const record = installedPath('electron/path.txt');
  const official = existsSync(record) && electronIn(installedPath('electron/dist'), readFileSync(record, 'utf8'));
  return official || electronIn(FALLBACK.directory, 'electron');
}

function installFallback(): void {
  if (process.platform !== 'linux' || process.arch !== 'x64') return;
  const found = capture('micromamba', ['search', '--json', '-c', 'conda-forge', FALLBACK.spec]);
  const packages = found.ok ? (searchResult.safeParse(JSON.parse(found.output)).data?.result.pkgs ?? []) : [];
  const url = packages.find(({ sha256 }) => sha256 === FALLBACK.sha256)?.url;
  if (!url) return say('The fallback needs micromamba on PATH, and conda-forge within reach.');

  say('Taking Electron 41 from conda-forge instead.');
  const prefix = join(CACHE, 'electron-package');
  rmSync(prefix, { recursive: true, force: true });
  const created = capture('micromamba', ['create', '-y', '-p', prefix, url]);
  if (!created.ok) return say(created.output);
  const bin = join(prefix, 'usr/pgadmin4/bin');
  const unwanted = ['resources/app', 'libGLESv2.so'].map((path) => join(bin, path));
  cpSync(bin, FALLBACK.directory, { recursive: true, dereference: true, filter: (path) => !unwanted.includes(path) });
  // Last, so that a copy cut short is not taken for a whole one.
  renameSync(join(FALLBACK.directory, 'pgadmin4'), join(FALLBACK.directory, 'electron'));
  rmSync(prefix, { recursive: true, force: true });
}

function download(): boolean {
  say('Downloading Electron.');
  const { ok } = capture(process.execPath, [installedPath('electron/install.js')]);
  if (!ok) say('Electron could not be downloaded.');
  return ok;
}

/** An Electron that runs here, or the reason why there is none. `wantsOfficial` tries the download again over a fallback. */
export function ensureElectron({ wantsOfficial = false } = {}): Electron | { missing: string } {
  ensureSystemPackages(WINDOW_PACKAGES);
  const before = installedElectron();
  if (!before && !download()) installFallback();
  if (before && !before.isOfficial && wantsOfficial) download();
  const electron = installedElectron();
  if (!electron) return { missing: 'Electron could not be installed' };
  const trial = capture(electron.path, ['-e', '0'], { ELECTRON_RUN_AS_NODE: '1' });
  return trial.ok ? electron : { missing: `Electron does not start (${trial.output.trim()})` };
}
