import type { ArchivedPage, PageRequest, SearchRequest } from '../../shared/contract/archive.ts';
import { UserError } from '../../shared/model/errors.ts';
import type { Capture } from '../../shared/model/page.ts';
import { toMillis } from '../../shared/model/time.ts';
import { venueAt } from '../../shared/venues/index.ts';
import { isBlindMode } from '../ledger/seen.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import { findCapture, searchArchive } from './index.ts';

function shown({ url, title = '', text, seenAt, via, import: record }: Capture): ArchivedPage {
  return { url, title, text, seenAt, via, isImported: record !== undefined };
}

/** A venue's pages quote its prices. */
function isHidden({ ledger }: Dependencies, url: string): boolean {
  const address = URL.parse(url);
  return isBlindMode(ledger.db) && address !== null && venueAt(address) !== undefined;
}

export async function search(
  deps: Dependencies,
  { asOf, ...rest }: SearchRequest,
): Promise<{ results: ArchivedPage[] }> {
  const hits = await searchArchive(deps, { ...rest, asOf: toMillis(asOf) ?? deps.ledger.now() });
  return { results: hits.filter(({ url }) => !isHidden(deps, url)).map((hit) => shown({ ...hit, text: hit.excerpt })) };
}

export async function readPage(deps: Dependencies, { url, asOf }: PageRequest): Promise<ArchivedPage | null> {
  if (isHidden(deps, url)) throw new UserError("Blind mode hides a venue's pages, as they quote its prices.");
  const capture = await findCapture(deps, url, toMillis(asOf) ?? deps.ledger.now());
  return capture && shown(capture);
}
