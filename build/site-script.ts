import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'vite';

const MODULE = 'electron/sharing/site/proofs/script.ts';

/** Bundles a published site's script now, and puts its text in place of the module that would bundle it. */
export function inlinedSiteScript(): Plugin {
  return {
    name: 'inlined-site-script',
    load: {
      filter: { id: new RegExp(`/${MODULE}$`) },
      async handler(): Promise<string> {
        const { checkScript } = (await import(pathToFileURL(resolve(MODULE)).href)) as {
          checkScript: () => Promise<string>;
        };
        return `export const checkScript = async () => ${JSON.stringify(await checkScript())};`;
      },
    },
  };
}
