import { html, type Markup } from '../../report/parts/html.ts';

/** One page of a list. */
export interface Part<Item> {
  path: string;
  items: Item[];
  isFirst: boolean;
  /** Links to the pages on either side. They count no pages, so a longer list leaves them as they are. */
  links: Markup;
}

function linked<Item>(parts: { path: string; items: Item[] }[], [back, on]: [string, string]): Part<Item>[] {
  const link = (at: number, rel: string, words: string): Markup | null => {
    const name = parts[at]?.path.split('/').at(-1);
    return name === undefined ? null : html`<a rel="${rel}" href="${name}">${words}</a>`;
  };
  return parts.map((part, at) => ({
    ...part,
    isFirst: at === 0,
    links: html`${parts.length > 1 && html`<nav class="pager" aria-label="Pages">${link(at - 1, 'prev', `← ${back}`)}${link(at + 1, 'next', `${on} →`)}</nav>`}`,
  }));
}

function numbered(path: string, number: number): string {
  return path.replace(/\.html$/, `-${number}.html`);
}

/** For a ranking: `path` has the first items, and page 2 the next. */
export function pagesFromFirst<Item>(path: string, items: Item[], size: number): Part<Item>[] {
  const parts = Array.from({ length: Math.max(1, Math.ceil(items.length / size)) }, (_, at) => ({
    path: at === 0 ? path : numbered(path, at + 1),
    items: items.slice(at * size, (at + 1) * size),
  }));
  return linked(parts, ['Previous', 'Next']);
}

/**
 * For a list that grows, given oldest first and shown newest first. Page 1 has the oldest items, and keeps them as the list
 * grows. `path` has the newest, up to twice `size`.
 */
export function pagesFromOldest<Item>(path: string, items: Item[], size: number): Part<Item>[] {
  const full = Math.max(0, Math.floor(items.length / size) - 1);
  const parts = Array.from({ length: full + 1 }, (_, at) => ({
    path: at === full ? path : numbered(path, at + 1),
    items: items.slice(at * size, at === full ? undefined : (at + 1) * size).reverse(),
  }));
  return linked(parts.reverse(), ['Newer', 'Older']);
}
