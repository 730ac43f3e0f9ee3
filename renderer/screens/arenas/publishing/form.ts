import type { Arena, KnownSite } from '../../../../shared/contract/arenas.ts';
import { SITE_EXTRAS, type SiteExtra, type SiteRequest, siteRequest } from '../../../../shared/contract/site.ts';
import { UserError } from '../../../../shared/model/errors.ts';

export type SiteForm = Record<'directory' | 'title' | 'url', string> & { include: SiteExtra[] };

/** What the arena publishes after each round, or else what was last published of it. */
export function formOf(arena: Arena | undefined, sites: KnownSite[]): SiteForm {
  const last = arena?.settings.publish ?? sites.find(({ request }) => request.arena === arena?.name)?.request;
  return {
    directory: last?.directory ?? '',
    title: last?.title ?? '',
    url: last?.url ?? '',
    include: last?.include ?? [],
  };
}

export function requestOf(
  { title, url, include, ...form }: SiteForm,
  arena: string | undefined,
  all: Arena[],
): SiteRequest {
  const directory = form.directory.trim();
  if (!directory) throw new UserError('Choose a folder.');
  const other = all.find(({ name, settings }) => name !== arena && settings.publish?.directory === directory);
  if (other) throw new UserError(`${other.name} already publishes to that folder.`);
  const typed = { title: title.trim() || undefined, url: url.trim() || undefined };
  const { data } = siteRequest.safeParse({ ...typed, directory, arena, include });
  if (!data) throw new UserError('Give the public address in full, such as https://example.org/arena.');
  return data;
}

export function isSameSite(a: SiteRequest, b: SiteRequest): boolean {
  const fields = ['directory', 'title', 'url'] as const;
  return (
    fields.every((field) => a[field] === b[field]) &&
    SITE_EXTRAS.every((extra) => a.include.includes(extra) === b.include.includes(extra))
  );
}
