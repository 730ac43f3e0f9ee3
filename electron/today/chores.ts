import type { RunSummary } from '../../shared/contract/runs.ts';
import type { Chore } from '../../shared/contract/today.ts';
import { countOf } from '../../shared/model/format.ts';
import { DAY, toInstant } from '../../shared/model/time.ts';
import { webhookTrouble } from '../../shared/presentation/today-words.ts';
import { troubleOf } from '../forecasting/arenas/report.ts';
import { readArenas } from '../forecasting/arenas/store.ts';
import { describeRun } from '../forecasting/runs/report.ts';
import type { Reader } from '../ledger/sql.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import { ASKED_BY_AGENTS, challengeAt, challengesWhere, OWN_CHALLENGES } from '../questions/challenges/store.ts';
import { listConflicts } from '../sharing/bundles/conflicts.ts';
import { webhookStatus } from './alerts/webhook.ts';

/** Some failures never mend, and must not stay here for good. */
const FAILURES_KEPT = 7 * DAY;
/** Past this many, events that fail to sync for one cause are one line. */
const MOST_APART = 3;

const TROUBLED_RUNS = `SELECT id FROM runs WHERE state IN ('capped', 'paused')
  OR (state = 'running' OR state = 'finished' AND coalesce(finished_at, started_at) >= ?)
    AND EXISTS (SELECT 1 FROM job_counts WHERE run = runs.id AND state = 'failed' AND jobs > 0)
  ORDER BY id DESC LIMIT 100`;

function runChore({ id, title, state, note, counts, startedAt, finishedAt }: RunSummary): Chore {
  const run = { kind: 'run', id: String(id), title, at: finishedAt ?? startedAt } as const;
  if (state !== 'capped' && state !== 'paused')
    return { ...run, state: 'Run with failures', isFault: true, detail: `${countOf(counts.failed, 'job')} failed` };
  const detail = note ?? `${countOf(counts.queued, 'job')} to go`;
  return { ...run, state: state === 'capped' ? 'Run at its cap' : 'Run paused', isFault: false, detail };
}

function arenaChores(deps: Dependencies): Chore[] {
  return readArenas(deps.ledger.db).flatMap((arena): Chore | [] => {
    const detail = arena.paused ? '' : troubleOf(deps, arena).problems.join(' ');
    if (!detail) return [];
    return {
      kind: 'arena',
      id: arena.name,
      title: arena.name,
      state: 'Arena held back',
      isFault: true,
      detail,
      at: null,
    };
  });
}

function conflictChores(db: Reader): Chore[] {
  const detail = 'Its resolutions disagree. Decide which stands.';
  return listConflicts(db)
    .filter(({ state }) => state !== 'decided')
    .map(({ event, title }) => ({
      kind: 'conflict',
      id: event,
      title,
      state: 'Conflict',
      isFault: false,
      detail,
      at: null,
    }));
}

/** One that a person settles is on the queue. */
function challengeChores(db: Reader, now: number): Chore[] {
  return challengesWhere(db, `${OWN_CHALLENGES} AND resolution IS NULL AND settles_at <= ? ORDER BY settles_at`, now)
    .filter(({ terms }) => terms.source.kind !== 'manual')
    .map(({ key, terms }) => ({
      kind: 'challenge',
      id: key,
      title: terms.title,
      state: 'Waiting for a value',
      isFault: false,
      detail: null,
      at: terms.settlesAt,
    }));
}

/** One line, which leads to the question that has waited longest. */
function agentChores(db: Reader, now: number): Chore[] {
  const sql = `${ASKED_BY_AGENTS} AND resolution IS NULL AND settles_at <= ? 
    AND (SELECT body ->> '$.resolver.source.kind' FROM entries WHERE seq = events.seq) = 'manual' ORDER BY settles_at`;
  const [first, ...others] = db.column(sql, now);
  if (first === undefined) return [];
  const { key, terms } = challengeAt(db, first);
  const more = others.length > 0 ? ` Agents wait on ${countOf(others.length, 'other question')}.` : '';
  const detail = `${terms.askedBy} asks you to settle or cancel it.${more}`;
  return [
    {
      kind: 'challenge',
      id: key,
      title: terms.title,
      state: "Agent's question",
      isFault: false,
      detail,
      at: terms.settlesAt,
    },
  ];
}

function syncChores(db: Reader): Chore[] {
  const failing = db.all<{ id: string; title: string; detail: string; at: number }>(
    `SELECT key AS id, title, message AS detail, error_at AS at FROM sync_health CROSS JOIN tracked ON event = subject
     CROSS JOIN events ON key = subject WHERE failing ORDER BY tracked_at, seq`,
  );
  return [...Map.groupBy(failing, ({ detail }) => detail).values()].flatMap((alike) => {
    const together = { id: null, title: countOf(alike.length, 'tracked event') };
    const shown = alike.length > MOST_APART ? alike.slice(0, 1).map((one) => ({ ...one, ...together })) : alike;
    return shown.map(
      (one): Chore => ({ ...one, kind: 'sync', state: 'Sync failing', isFault: true, at: toInstant(one.at) }),
    );
  });
}

function webhookChores(deps: Dependencies): Chore[] {
  const status = webhookStatus(deps);
  const detail = webhookTrouble(status);
  const at = status.failure?.at ?? null;
  return detail
    ? [{ kind: 'webhook', id: null, title: 'Webhook', state: 'Alerts waiting', isFault: true, detail, at }]
    : [];
}

/** What needs the user, beside forecasting. None of it quotes a price or a forecast. */
export function listChores(deps: Dependencies, now: number): Chore[] {
  const { db } = deps.ledger;
  return [
    ...db.column(TROUBLED_RUNS, now - FAILURES_KEPT).map((id) => runChore(describeRun(deps, id))),
    ...arenaChores(deps),
    ...conflictChores(db),
    ...challengeChores(db, now),
    ...agentChores(db, now),
    ...syncChores(db),
    ...webhookChores(deps),
  ];
}
