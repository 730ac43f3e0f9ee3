import type { Source } from '../../../../shared/model/context.ts';
import { searchable } from '../../../ledger/queries/events.ts';

export type Named = Pick<Source, 'title' | 'url'>;

const TRACKING =
  /^(?:utm_.*|at_(?:medium|campaign)|mc_[ce]id|_hs(?:enc|mi)|(?:fb|g|d|ms|y|tw)clid|igshid|ocid|cmpid|smid|ref|ref_src|guccounter|guce_.*|amp)$/i;

/** The same for every spelling of one page's address. */
export function pageKey(address: string): string {
  const url = URL.parse(address);
  if (!url) return address;
  const query = new URLSearchParams([...url.searchParams].filter(([name]) => !TRACKING.test(name)));
  query.sort();
  const path = url.pathname.replace(/(?:\/amp)?\/?$/, '');
  return `${url.host.replace(/^(?:www|m|amp)\./, '')}${path}?${query.toString()}`;
}

/** Case, spacing and punctuation are left out, as GDELT mangles them. The sign and point of a number are news, and stay. */
function titleKey(title: string): string {
  const kept = searchable(title).match(/(?<![\p{L}\p{N}])[-−+](?=\d)|(?<=\d) ?\. ?(?=\d)|[\p{L}\p{M}\p{N}]/gu);
  return kept?.join('').replaceAll(' ', '') ?? title;
}

/** Two sources are one story if they share any of these. */
export function storyKeys({ title, url }: Named): string[] {
  return [`title ${titleKey(title)}`, ...(url === undefined ? [] : [`page ${pageKey(url)}`])];
}

export function isAmong(others: Named[]): (source: Named) => boolean {
  const keys = new Set(others.flatMap(storyKeys));
  return (source) => storyKeys(source).some((key) => keys.has(key));
}
