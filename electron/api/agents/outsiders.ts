import { z } from 'zod';
import type { AgentEvent } from '../../../shared/contract/agent-api.ts';
import type { SubmissionView } from '../../../shared/contract/challenges.ts';
import { type SiteRequest, siteRequest } from '../../../shared/contract/site.ts';
import { isPublicLink } from '../../../shared/model/addresses.ts';
import { arenaPublishingTo } from '../../forecasting/arenas/sites.ts';
import { readArenas } from '../../forecasting/arenas/store.ts';
import { type Ledger, ledgerFor } from '../../ledger/ledger.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { readSites } from '../../sharing/site/published.ts';
import type { Caller } from './tokens.ts';

// An outsider has no token, or got one with an invitation. It is given no more than a published site holds.

const served = siteRequest.pick({ directory: true, arena: true });
type Served = Pick<SiteRequest, 'directory' | 'arena'>;

const SERVED_SITE: Setting<Served | null> = { name: 'servedSite', schema: z.nullable(served), initial: null };

/** So that the agents' port and `mcp` keep to the same site as `serve`. */
export async function noteServedSite(ledger: Ledger, site: Served | null): Promise<void> {
  await ledger.write((tx) => writeSetting(tx, SERVED_SITE, site));
}

/** The served site's arena, or with no such site every arena that has been published. */
function publishedArenas(db: Reader): string[] {
  const site = readSetting(db, SERVED_SITE);
  if (site) return [arenaPublishingTo(db, site.directory)?.name ?? site.arena ?? []].flat();
  const kept = readArenas(db).flatMap(({ name, settings }) => (settings.publish ? name : []));
  return [...new Set([...kept, ...readSites(db).flatMap(({ request }) => request.arena ?? [])])];
}

/** The arenas whose questions a caller is offered, or undefined for the whole workspace. */
export function arenasFor(db: Reader, { isOutsider }: Caller): string[] | undefined {
  const names = isOutsider ? publishedArenas(db) : [];
  return names.length > 0 ? names : undefined;
}

export function isOffered(db: Reader, caller: Caller, key: string): boolean {
  const names = arenasFor(db, caller);
  const sql = `SELECT 1 FROM json_each(?) named CROSS JOIN arenas ON name = named.value
    CROSS JOIN arena_events ON arena = arenas.id AND event = ?`;
  return !names || db.get(sql, JSON.stringify(names), key) !== undefined;
}

const views = new WeakMap<Dependencies, Dependencies>();

/** An outsider reads as a reader does, and so gets no address, path, error, note or private question. */
export function readingAs(deps: Dependencies, { isOutsider }: Caller): Dependencies {
  if (!isOutsider) return deps;
  const view = views.get(deps) ?? { ...deps, ledger: ledgerFor(deps.ledger, { name: '', role: 'reader' }) };
  views.set(deps, view);
  return view;
}

export function withoutArticle(source: AgentEvent['sources'][number]): AgentEvent['sources'][number] {
  return { ...source, url: source.url !== null && isPublicLink(source.url) ? source.url : null, text: null };
}

/** Any of these may quote an article or a note, which only publishing checks for. */
export function withoutReasoning(submission: SubmissionView): SubmissionView {
  const revises = submission.revises && { ...submission.revises, reason: null };
  return { ...submission, rationale: null, sources: [], baseRate: null, assumptions: [], revises };
}
