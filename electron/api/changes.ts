import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Revision } from '../../shared/contract/workspace.ts';
import type { Kind } from '../../shared/model/entry.ts';
import { required } from '../../shared/model/errors.ts';
import { MINUTE } from '../../shared/model/time.ts';
import { isBlindMode } from '../ledger/seen.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Host } from '../platform/host.ts';

const CHECK_MS = 150;
/** While a run writes, this much passes between two announcements. */
const REST_MS = 600;

/** Any kind that is not named here may change a score. A call does only by failing. */
const UNSCORED: Kind[] = ['attempt', 'step', 'page', 'context', 'checkpoint', 'position', 'exit', 'receipt'];

/** Any entry can also carry the ledger's time past a scheduled close, which one score setting waits for. */
const VERSIONS = `SELECT (SELECT max(seq) FROM entries) AS entries,
  (SELECT seq FROM entries WHERE kind NOT IN ('${UNSCORED.join("', '")}') OR kind = 'attempt' AND body ->> 'error' IS NOT NULL
    ORDER BY seq DESC LIMIT 1) || ' ' || (SELECT count(*) FROM events
    WHERE scheduled_close > (SELECT recorded_at FROM entries ORDER BY seq DESC LIMIT 1)) AS scores,
  (SELECT count(*) FROM seen) || ' ' || (SELECT count(*) FROM teammates_seen WHERE teammate = ?) AS hidden,
  (SELECT sum(coalesce(success_at, 0) + failing) FROM sync_health) || ' ' ||
    (SELECT coalesce(sum(taken_at + failing), 0) FROM order_books) AS prices,
  (SELECT value FROM settings WHERE name = 'tagEdits') AS tags`;

function glance({ ledger, clock }: Dependencies): { workspace: string; state: string; time: string } {
  const { teammate } = ledger.db;
  return {
    // A backup has the key of its original, and a folder may be emptied and used again. Another role is another view.
    workspace: `${ledger.author} ${teammate ? `${teammate.role} ${teammate.name}` : ledger.directory}`,
    state: ledger.revision(),
    time: String(Math.floor(clock.now() / MINUTE)),
  };
}

export function readRevision(deps: Dependencies): Revision {
  const { workspace, ...cheap } = glance(deps);
  const { db } = deps.ledger;
  const row = db.get<Record<'entries' | 'scores' | 'hidden' | 'prices' | 'tags', unknown>>(
    VERSIONS,
    db.teammate?.name ?? null,
  );
  const { entries, scores, hidden, prices, tags } = required(row, 'versions');
  return {
    workspace,
    revision: cheap.state,
    topics: {
      ...cheap,
      entries: String(entries),
      scores: String(scores),
      hidden: `${String(hidden)} ${isBlindMode(db)}`,
      prices: String(prices),
      tags: String(tags),
    },
  };
}

/** SQLite tells no other process of a commit, so its counter is watched, which reads no table. */
export async function* watchRevision(host: Host, signal?: AbortSignal): AsyncGenerator<Revision, void> {
  for (let known: unknown; !signal?.aborted; ) {
    const now = { ...glance(host.current()), notices: host.notices?.() };
    const hasChanged = !isDeepStrictEqual(now, known);
    known = now;
    if (hasChanged) yield { ...readRevision(host.current()), notices: now.notices };
    await sleep(hasChanged ? REST_MS : CHECK_MS, undefined, { ref: false });
  }
}
