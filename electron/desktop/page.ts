import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { app } from 'electron';
import { RENDERER_DIRECTORY } from '../api/assets.ts';
import { PAGE_HEADERS } from '../platform/net/server.ts';

export const SCHEME = 'reckoner';

/** `npm run dev` serves the page from Vite. A packaged app never takes it from the environment. */
export const PAGE_URL = (!app.isPackaged && process.env.ELECTRON_RENDERER_URL) || `${SCHEME}://app`;

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

export function isOwnPage(url: string | undefined): boolean {
  return url?.startsWith(`${PAGE_URL}/`) ?? false;
}

export async function servePage({ url }: Request): Promise<Response> {
  const { pathname } = new URL(url);
  const file = join(RENDERER_DIRECTORY, pathname === '/' ? 'index.html' : pathname);
  const type = TYPES[extname(file)];
  const isAllowed = isOwnPage(url) && type !== undefined && file.startsWith(RENDERER_DIRECTORY + sep);
  const body = isAllowed ? await readFile(file).catch(() => null) : null;
  if (!body || !type) return new Response(null, { status: 404 });
  return new Response(body, { headers: { ...PAGE_HEADERS, 'content-type': type } });
}
