import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { beforeEach, vi } from 'vitest';
import { writeSiteBundle } from '../../../electron/sharing/site/bundle.ts';
import type { Client } from '../../../shared/contract/index.ts';
import { follow } from '../../../shared/contract/progress.ts';
import type { SiteSettings } from '../../../shared/contract/site.ts';
import { tempDirectory } from '../../support/workspace.ts';

export function filesIn(directory: string): Record<string, string> {
  const found = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  const paths = found.map(({ parentPath, name }) => join(parentPath, name).slice(directory.length + 1));
  return Object.fromEntries(
    paths.sort().map((path) => [path.replaceAll('\\', '/'), readFileSync(join(directory, path), 'utf8')]),
  );
}

export const linksIn = (page: string) => Array.from(page.matchAll(/ (?:href|src)="([^"]*)"/g), ([, link]) => link!);

/** Follows every link from the front page. Gives the files that it reached, and those that are missing or cut short. */
export function crawl(directory: string) {
  const [reached, broken] = [new Set(existsSync(join(directory, 'index.html')) ? ['index.html'] : []), [] as string[]];
  for (const path of reached) {
    const page = existsSync(join(directory, path)) ? readFileSync(join(directory, path), 'utf8') : null;
    if (page === null || (path.endsWith('.html') && !page.endsWith('</html>\n'))) broken.push(path);
    else if (path.endsWith('.html'))
      for (const link of linksIn(page).filter((one) => !/^(https?:|data:|#)/.test(one)))
        reached.add(link.startsWith('/') ? `absolute:${link}` : posix.join(posix.dirname(path), link));
  }
  return { reached, broken };
}

/** What a page says, without its markup and data. */
export const wordsOf = (page: string) =>
  page
    .replace(/<(script|head)\b.*?<\/\1>/gs, '')
    .replace(/<[^>]*>/g, ' ')
    .replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)))
    .replace(/\s+/g, ' ');

export function siteOf({ client }: { client: Client }, directory = join(tempDirectory(), 'site')) {
  const read = (path: string) => readFileSync(join(directory, path), 'utf8');
  return {
    directory,
    read,
    words: (path: string) => wordsOf(read(path)),
    files: () => filesIn(directory),
    publish: (settings: Partial<SiteSettings> = {}) => follow(client.site.publish({ directory, ...settings })),
  };
}

/** Writes a bundle's plan in its place, in a file that spies on that module. A real one is slow, and holds the time. */
export function withoutBundles() {
  beforeEach(() => {
    vi.mocked(writeSiteBundle).mockImplementation(async (...[, , { path }, , plan]) => {
      writeFileSync(path, JSON.stringify(plan?.preview));
      return null;
    });
  });
}
