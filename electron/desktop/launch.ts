import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { hasBundleName } from '../../shared/model/files.ts';

/** What a start of the app asks for. A second start hands it to the first, whose folder and environment differ. */
export interface Launch {
  workspace?: string;
  bundles: string[];
}

/** Linux file managers pass a file as an address. */
function pathOf(argument: string): string[] {
  try {
    return [argument.startsWith('file:') ? fileURLToPath(argument) : argument];
  } catch {
    return [];
  }
}

/** Every other argument is Electron's or Chromium's. */
export function readLaunch(args: string[], cwd: string, env: NodeJS.ProcessEnv): Launch {
  const { values, positionals } = parseArgs({ args, options: { workspace: { type: 'string' } }, strict: false });
  const workspace = (typeof values.workspace === 'string' && values.workspace) || env.RECKONER_WORKSPACE;
  return {
    ...(workspace && { workspace: resolve(cwd, workspace) }),
    bundles: positionals
      .flatMap(pathOf)
      .filter(hasBundleName)
      .map((path) => resolve(cwd, path)),
  };
}
