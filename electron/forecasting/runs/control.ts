import type { RunState, RunSummary } from '../../../shared/contract/runs.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { unknownPrice } from '../calls/spend.ts';
import { getActiveModel } from '../forecasters/configured.ts';
import { closeRuns } from '../jobs/jobs.ts';
import { activePrompt } from '../prompts/versions.ts';
import { usesPrompt } from './plan.ts';
import { describeRun, getRun, type RunRow } from './report.ts';

async function change(deps: Dependencies, id: number, work: (db: Writer, run: RunRow) => void): Promise<RunSummary> {
  await deps.ledger.write((tx) => {
    work(tx, getRun(tx, id));
    closeRuns(tx, deps.ledger.now());
  });
  return describeRun(deps, id);
}

function setState(db: Writer, id: number, state: RunState, finishedAt: number | null = null): void {
  db.run('UPDATE runs SET state = ?, note = NULL, finished_at = ? WHERE id = ?', state, finishedAt, id);
}

function forecastersWith(db: Reader, run: number, state: 'queued' | 'failed'): { seq: number; name: string }[] {
  const sql =
    'SELECT seq, name FROM forecasters WHERE seq IN (SELECT forecaster FROM jobs WHERE run = ? AND state = ?)';
  return db.all(sql, run, state);
}

export function pauseRun(deps: Dependencies, id: number): Promise<RunSummary> {
  return change(deps, id, (db, { state }) => {
    if (state === 'running') setState(db, id, 'paused');
  });
}

export function resumeRun(deps: Dependencies, id: number): Promise<RunSummary> {
  return change(deps, id, (db, { state }) => {
    if (state === 'cancelled')
      throw new UserError(`Run ${id} was cancelled. Start a new one: it asks only what is left.`);
    if (state !== 'finished') setState(db, id, 'running');
  });
}

export function cancelRun(deps: Dependencies, id: number): Promise<RunSummary> {
  return change(deps, id, (db, { finishedAt }) => {
    if (finishedAt === null) setState(db, id, 'cancelled', deps.ledger.now());
  });
}

/** Failures go to each forecaster's current version, since mending a setting is the usual way out of them. */
export function retryFailures(deps: Dependencies, id: number): Promise<RunSummary> {
  return change(deps, id, (db) => {
    const failed = forecastersWith(db, id, 'failed');
    for (const { seq, name } of failed) {
      const model = getActiveModel(deps.ledger, name);
      // One version must not go on from another's replies.
      const own = "run = ? AND state = 'failed' AND forecaster = ?";
      if (model.seq !== seq)
        db.run(`UPDATE calls SET is_pending = 0 WHERE job IN (SELECT id FROM jobs WHERE ${own})`, id, seq);
      const sql = `UPDATE jobs SET state = 'queued', error = NULL, forecaster = ?,
          prompt = iif(? AND kind IS NULL AND form IS NULL,
            coalesce(prompt, (SELECT ? FROM events WHERE seq = event AND shape = 'markets')), NULL)
        WHERE ${own}`;
      db.run(sql, model.seq, Number(usesPrompt(model)), activePrompt(db).seq, id, seq);
    }
    if (failed.length > 0) setState(db, id, 'running');
  });
}

export function setCap(deps: Dependencies, id: number, maxUsd: number | null): Promise<RunSummary> {
  return change(deps, id, (db, { state }) => {
    if (maxUsd !== null) {
      if (db.get('SELECT 1 FROM calls WHERE run = ? AND usd IS NULL', id)) {
        throw new UserError(
          `Run ${id} has made calls of unknown price, so a cap cannot hold. Cancel it and start anew.`,
        );
      }
      const queued = forecastersWith(db, id, 'queued');
      const unpriced = queued.find(({ name }) => !getActiveModel(deps.ledger, name).options.price);
      if (unpriced) throw new UserError(unknownPrice(unpriced.name));
    }
    db.run('UPDATE runs SET max_usd = ? WHERE id = ?', maxUsd, id);
    if (state === 'capped') setState(db, id, 'running');
  });
}
