import { fileURLToPath } from 'node:url';
import { build, type Rolldown } from 'vite';

async function bundle(): Promise<string> {
  const root = fileURLToPath(new URL('../../../../', import.meta.url));
  const { output } = (await build({
    root,
    configFile: false,
    logLevel: 'warn',
    build: {
      write: false,
      minify: false,
      modulePreload: false,
      rolldownOptions: {
        input: `${root}renderer/site-check/main.ts`,
        output: { format: 'iife' },
        experimental: { attachDebugInfo: 'none' },
      },
    },
  })) as Rolldown.RolldownOutput;
  return output[0].code;
}

let bundled: Promise<string> | undefined;

/**
 * The site's one script, left unminified so that a reader can audit it. Only the build and the tests run this: in
 * `dist/`, `build/site-script.ts` has replaced the module with its result.
 */
export function checkScript(): Promise<string> {
  return (bundled ??= bundle());
}
