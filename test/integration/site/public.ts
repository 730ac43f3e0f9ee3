import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Client } from '../../../shared/contract/index.ts';
import { follow } from '../../../shared/contract/progress.ts';
import type { SiteSettings } from '../../../shared/contract/site.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { unzip } from '../bundles/setup.ts';

/** Publishes, and reads back all that a stranger can: every file, and every file inside the bundle. */
export async function published(client: Client, settings: Partial<SiteSettings> = {}, directory = tempDirectory()) {
  const result = await follow(client.site.publish({ ...settings, directory }));
  const paths = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => join(file.parentPath, file.name));
  const bundle = paths.find((path) => path.endsWith('.reckoner'));
  const inBundle = bundle ? unzip(bundle) : {};
  const files = Object.fromEntries(
    paths.filter((path) => path !== bundle).map((path) => [relative(directory, path), readFileSync(path, 'utf8')]),
  );
  const [pages, bundled] = [files, inBundle].map((some) => Object.entries(some).flat().join('\n')) as [string, string];
  const verify = () => follow(client.bundles.verify({ path: bundle! }));
  return { result, directory, files, inBundle, pages, bundled, all: pages + bundled, verify };
}
