import type { ContextView } from '../../../shared/contract/events.ts';
import type { Body } from '../../../shared/model/entry.ts';
import { readBlob } from '../blobs.ts';
import type { Reader } from '../sql.ts';

export function readSources(db: Reader, { sources }: Body<'context'>): ContextView['sources'] {
  return sources.map(({ title, url, publishedAt, text, via }) => ({
    title,
    url: url ?? null,
    publishedAt: publishedAt ?? null,
    text: text === undefined ? null : readBlob(db, text),
    via: via ?? null,
  }));
}
