import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { SiteRequest } from '../../../shared/contract/site.ts';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { MINUTE, SECOND } from '../../../shared/model/time.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { tryLock } from '../../platform/locks/file-lock.ts';
import type { Service } from '../../platform/scheduler/scheduler.ts';
import { PATHS } from '../../sharing/site/addresses.ts';
import { fingerprintOf, requestKey, saveSite, siteIn } from '../../sharing/site/published.ts';
import { type NewActivity, noteActivity } from './activity.ts';
import { arenaPublishingTo, siteFaults } from './sites.ts';
import { readArenas } from './store.ts';
import { waitAfter } from './timing.ts';

/** Calls `site.publish`, which works in a worker and records what it wrote. */
export type Publish = (request: SiteRequest, signal: AbortSignal) => Promise<unknown>;

/** A change is published once one look has found no other, so that a round's answers go out together. */
const LOOK_EVERY = 10 * SECOND;
/** Changes that never pause go out this often. */
const LONGEST_WAIT = 2 * MINUTE;
/** A site rests this many times as long as it took to write, so that a large one leaves the machine to entrants. */
const REST = 4;
const LONGEST_REST = 10 * MINUTE;

function note(tx: Writer, { directory }: SiteRequest, now: number, activity: NewActivity): void {
  const arena = arenaPublishingTo(tx, directory);
  if (arena) noteActivity(tx, arena.id, now, activity);
}

function recordFailure(tx: Writer, request: SiteRequest, now: number, message: string): void {
  const { published = null, failure } = siteIn(tx, request.directory) ?? {};
  const setbacks = failure?.setbacks ?? 0;
  saveSite(tx, {
    request,
    published,
    failure: { message, setbacks: setbacks + 1, retryAt: now + waitAfter(setbacks) },
  });
  for (const fault of siteFaults(tx, request.directory)) note(tx, request, now, { kind: 'fault', message: fault });
}

async function update(ledger: Ledger, publish: Publish, request: SiteRequest, signal: AbortSignal): Promise<void> {
  const { published, failure } = siteIn(ledger.db, request.directory) ?? {};
  try {
    // Opening an old backup must not take the public record back with it.
    if (published && published.from !== realpathSync(ledger.directory))
      throw new UserError(
        `It was published from ${published.from}. If this workspace replaces that one, publish once by hand.`,
      );
    await publish(request, signal);
  } catch (error) {
    signal.throwIfAborted();
    return ledger.write((tx) => recordFailure(tx, request, ledger.now(), messageOf(error)));
  }
  // A line each time would crowd out the rounds.
  if (published && !failure) return;
  const message = `Published its site in ${request.directory}.`;
  await ledger.write((tx) => note(tx, request, ledger.now(), { kind: 'note', message }));
}

/** A paused arena's events still resolve, so it still publishes. In a folder that an arena has, its settings hold. */
function sitesToKeep(db: Reader, served?: SiteRequest): SiteRequest[] {
  const own = readArenas(db).flatMap(({ name, settings: { publish } }) => (publish ? { ...publish, arena: name } : []));
  return served && !arenaPublishingTo(db, served.directory) ? [...own, served] : own;
}

export interface PublishingOptions {
  /** The site of `serve --publish`. */
  served?: SiteRequest;
  /** No pass will follow soon, so nothing waits for one. */
  isOnce?: boolean;
}

/** Keeps each site up to date. It shares no lock with the schedule, so a slow or failing site holds up no round. */
export function publishingService(
  { ledger }: Dependencies,
  publish: Publish,
  options: PublishingOptions = {},
): Service {
  const waiting = new Map<string, { seen: string; since: number }>();
  const restsUntil = new Map<string, number>();

  function isDue(request: SiteRequest): boolean {
    const { directory } = request;
    const [state, seen, now] = [siteIn(ledger.db, directory), fingerprintOf(ledger, request), ledger.now()];
    const last = waiting.get(directory);
    waiting.delete(directory);
    if (state?.published?.shows === seen && !state.failure) return !existsSync(join(directory, PATHS.home));
    // New settings may keep out what the site now shows.
    if (options.isOnce || !state || requestKey(state.request) !== requestKey(request)) return true;
    if (state.failure) return now >= state.failure.retryAt;
    const since = last?.since ?? now;
    if ((last?.seen === seen || now - since >= LONGEST_WAIT) && now >= (restsUntil.get(directory) ?? 0)) return true;
    waiting.set(directory, { seen, since });
    return false;
  }

  return {
    heldUp: 'Publishing is held up',
    everyMs: LOOK_EVERY,
    wakesOn: () => JSON.stringify(sitesToKeep(ledger.db, options.served)),
    async pass({ signal }) {
      const sites = sitesToKeep(ledger.db, options.served);
      const lock = sites.length > 0 ? tryLock(join(ledger.directory, 'publishing.lock')) : null;
      try {
        for (const request of lock ? sites : []) {
          if (!isDue(request)) continue;
          const started = ledger.now();
          await update(ledger, publish, request, signal);
          restsUntil.set(request.directory, ledger.now() + Math.min(REST * (ledger.now() - started), LONGEST_REST));
        }
      } finally {
        lock?.release();
      }
      return sites.flatMap(({ directory }) => siteFaults(ledger.db, directory));
    },
  };
}
