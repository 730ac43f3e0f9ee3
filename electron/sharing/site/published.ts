import { existsSync, realpathSync } from 'node:fs';
import { z } from 'zod';
import { type SiteRequest, siteRequest } from '../../../shared/contract/site.ts';
import type { Kind } from '../../../shared/model/entry.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { isBlindMode } from '../../ledger/seen.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { isWithin } from '../../platform/paths.ts';
import { timestampedSize } from '../checkpoints/take.ts';
import { takesEntrants } from './seals.ts';

const KEPT = 100;

const siteState = z.object({
  /** The last that was tried. */
  request: siteRequest,
  /** `shows` is the fingerprint of what went out, and `from` the workspace's folder. */
  published: z.object({ at: z.number(), shows: z.string(), from: z.string() }).nullable(),
  failure: z.object({ message: z.string(), setbacks: z.int(), retryAt: z.number() }).nullable(),
});
type SiteState = z.infer<typeof siteState>;

const SITES: Setting<SiteState[]> = { name: 'sites', schema: z.array(siteState), initial: [] };

/** One for each folder, the latest tried first. */
export function readSites(db: Reader): SiteState[] {
  return readSetting(db, SITES);
}

export function siteIn(db: Reader, directory: string): SiteState | undefined {
  return readSites(db).find(({ request }) => request.directory === directory);
}

export function saveSite(db: Writer, state: SiteState): void {
  const others = readSites(db).filter(({ request }) => request.directory !== state.request.directory);
  writeSetting(db, SITES, [state, ...others].slice(0, KEPT));
}

/** The same for two requests that mean the same. */
export function requestKey(request: SiteRequest): string {
  return JSON.stringify({ ...siteRequest.parse(request), include: request.include.toSorted() });
}

/** These change nothing that a reader sees until a forecast or a result follows. Publishing may itself add a checkpoint. */
const UNSHOWN: Kind[] = ['attempt', 'step', 'page', 'context', 'round', 'check', 'checkpoint'];

const CHANGES = `SELECT json_array(
  (SELECT seq FROM entries WHERE kind NOT IN ('${UNSHOWN.join("', '")}') ORDER BY seq DESC LIMIT 1),
  (SELECT count(*) FROM events WHERE scheduled_close <= ?),
  (SELECT count(*) FROM arena_events))`;

/** It differs whenever the site would. An arena's verdicts allow for the rest of the workspace, so all of that counts. */
export function fingerprintOf(ledger: Ledger, request: SiteRequest): string {
  const { db } = ledger;
  const seals = [isBlindMode(db), takesEntrants(db)];
  return [requestKey(request), db.column<string>(CHANGES, ledger.now()), seals, timestampedSize(db)].join(' ');
}

/** Whoever hosts a site gives out its whole folder. */
function requireApart({ directory: workspace }: Ledger, directory: string): void {
  if (existsSync(directory) && isWithin(realpathSync(workspace), realpathSync(directory)))
    throw new UserError(`${directory} holds the workspace, with its private key. Publish to a folder of its own.`);
}

/** Runs `write`, and records what the folder then shows. */
export async function recordPublishing<Result>(
  ledger: Ledger,
  request: SiteRequest,
  write: () => Promise<Result>,
): Promise<Result> {
  requireApart(ledger, request.directory);
  if (ledger.isReadOnly) return write();
  // Taken first, so that whatever arrives meanwhile counts as a change.
  const shows = fingerprintOf(ledger, request);
  const result = await write();
  const published = { at: ledger.now(), shows, from: realpathSync(ledger.directory) };
  await ledger.write((tx) => saveSite(tx, { request, published, failure: null }));
  return result;
}
