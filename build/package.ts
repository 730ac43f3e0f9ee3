import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { messageOf } from '../shared/model/errors.ts';
import { ensureBuilt } from './bundle.ts';
import { type Electron, ensureElectron } from './electron-binary.ts';
import { buildAppFolder, buildInstallers } from './packaging/builder.ts';
import { buildArchive, buildDeb } from './packaging/linux.ts';
import { capture, IS_CI, ROOT, say } from './shell.ts';

const OUTPUT = join(ROOT, 'release');

/** None where electron-builder cannot download its tools. A release must not pass without them, so CI then fails. */
async function linuxInstallers(electron: Electron): Promise<string[]> {
  if (!electron.isOfficial) return [];
  try {
    return await buildInstallers(electron, OUTPUT);
  } catch (error) {
    if (IS_CI) throw error;
    say(`electron-builder made no installers, so the system's tools are used: ${messageOf(error)}`);
    rmSync(OUTPUT, { recursive: true, force: true });
    return [];
  }
}

async function packageForLinux(electron: Electron): Promise<string[]> {
  const installers = await linuxInstallers(electron);
  const app = await buildAppFolder(electron, OUTPUT);
  say('Compressing.');
  const made = [app, buildArchive(app), ...installers];
  if (installers.length > 0) return made;
  if (capture('dpkg-deb', ['--version']).ok) return [...made, buildDeb(app)];
  say('There is no dpkg-deb here, so no .deb was made.');
  return made;
}

try {
  ensureBuilt();
  const electron = ensureElectron({ wantsOfficial: true });
  if ('missing' in electron) throw new Error(`${electron.missing}, so there is nothing to package.`);
  rmSync(OUTPUT, { recursive: true, force: true });
  const made = await (process.platform === 'linux' ? packageForLinux(electron) : buildInstallers(electron, OUTPUT));
  process.stdout.write(made.map((path) => `${relative(ROOT, path)}\n`).join(''));
  if (!electron.isOfficial)
    say(`These hold conda-forge's Electron ${electron.version}. Test with them; do not release them.`);
} catch (error) {
  say(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
