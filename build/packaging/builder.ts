import { archFromString, build, DIR_TARGET, Platform } from 'electron-builder';
import { required } from '../../shared/model/errors.ts';
import type { Electron } from '../electron-binary.ts';
import { ROOT } from '../shell.ts';
import { builderConfig } from './config.ts';

/** Makes the app in a folder inside `output`, and returns that folder. It downloads nothing. */
export async function buildAppFolder(electron: Electron, output: string): Promise<string> {
  let folder: string | undefined;
  await build({
    projectDir: ROOT,
    targets: Platform.current().createTarget(DIR_TARGET, archFromString(process.arch)),
    config: { ...builderConfig(electron, output), afterExtract: ({ appOutDir }) => void (folder = appOutDir) },
    publish: 'never',
  });
  return required(folder, "app's folder");
}

/** Makes this system's installers, and returns their paths. electron-builder downloads the tools for them. */
export async function buildInstallers(electron: Electron, output: string): Promise<string[]> {
  const made = await build({ projectDir: ROOT, config: builderConfig(electron, output), publish: 'never' });
  return made.filter((path) => !path.endsWith('.blockmap'));
}
