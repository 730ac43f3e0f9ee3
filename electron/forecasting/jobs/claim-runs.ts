import { required, UserError } from '../../../shared/model/errors.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import type { Model } from '../calls/model.ts';
import type { Payer, Refusal } from '../calls/spend.ts';
import { getModel } from '../forecasters/configured.ts';
import { missingKey } from '../forecasters/keys.ts';
import { type Claim, type Claimant, dueCall, hasRoom, IS_DUE, lease, refusalFor } from './claim.ts';
import { forecastTask } from './forecast-job.ts';
import type { InquiryRow, JobRow } from './jobs.ts';
import { JOB_COLUMNS, moveJob } from './jobs.ts';
import type { JobKind, Task } from './kinds.ts';

/** A pass stops claiming after this long, since it holds up the main process and every other writer. */
const LONGEST_PASS_MS = 15;

/** The queued jobs of one forecaster in one run. */
interface Line {
  run: number;
  model: Model;
  payer: Payer;
  refusal?: Refusal | null;
}

interface RunClaimant extends Claimant {
  /** The runs that it serves. All if absent. */
  runs?: number[];
  kinds: readonly JobKind[];
}

function openLines(db: Writer, { deps, runs, kinds }: RunClaimant): Line[] {
  const rows = db.all<Payer & { run: number; forecaster: number; name: string; kind: string | null }>(
    // One look-up for each forecaster, where DISTINCT would read every queued job. A run's jobs are all of one kind.
    `SELECT run, max_usd AS maxUsd, budget, forecaster, name, kind FROM runs CROSS JOIN forecasters CROSS JOIN jobs
     WHERE runs.state = 'running' AND type = 'model' AND jobs.id =
       (SELECT id FROM jobs WHERE state = 'queued' AND run = runs.id AND forecaster = forecasters.seq LIMIT 1)
     ORDER BY run, forecaster`,
  );
  return rows.flatMap(({ run, maxUsd, budget, forecaster, name, kind }) => {
    if (runs && !runs.includes(run)) return [];
    if (kind !== null && !kinds.some((known) => known.name === kind)) return [];
    const model = getModel(deps.ledger, name);
    if (model.seq === forecaster && !model.options.retired) return [{ run, model, payer: { run, maxUsd, budget } }];
    db.run(
      "UPDATE jobs SET state = 'skipped', error = ? WHERE state = 'queued' AND run = ? AND forecaster = ?",
      `"${name}" was ${model.options.retired ? 'retired' : 'changed'} before it was asked`,
      run,
      forecaster,
    );
    return [];
  });
}

function taskOf(db: Writer, { deps, kinds }: RunClaimant, job: JobRow | InquiryRow, model: Model): Task | null {
  const now = deps.ledger.now();
  try {
    const task =
      job.kind === null
        ? forecastTask(db, job, model, now)
        : required(
            kinds.find(({ name }) => name === job.kind),
            'job kind',
          ).prepare(db, { subject: job.subject, model }, now);
    if (!('skip' in task)) return task;
    moveJob(db, job.id, { state: 'skipped', error: task.skip });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    moveJob(db, job.id, { state: 'failed', error: error.message });
  }
  return null;
}

/** `passed` if its next job needed no call, and null if it has none to make now. */
function claimFrom(tx: Transaction, claimant: RunClaimant, line: Line): Claim | 'passed' | null {
  const { run, model, payer } = line;
  const now = claimant.deps.clock.now();
  const sql = `SELECT ${JOB_COLUMNS} FROM jobs job INDEXED BY jobs_state WHERE run = +? AND forecaster = +? AND ${IS_DUE}
    ORDER BY id LIMIT 1`;
  const job = hasRoom(tx, model, now, true) && tx.get<JobRow | InquiryRow>(sql, run, model.seq, now);
  if (!job) return null;
  const task = taskOf(tx, claimant, job, model);
  const due = task && dueCall(tx, claimant, { job, task, model, payer });
  if (!due) return 'passed';
  line.refusal = refusalFor(tx, claimant, due);
  return line.refusal ? null : lease(tx, claimant, due);
}

function capRuns(db: Writer, lines: Line[]): void {
  for (const [run, own] of Map.groupBy(lines, (line) => line.run)) {
    const isStuck = own.every(({ refusal }) => refusal && !refusal.mayPass);
    if (!isStuck || db.get("SELECT 1 FROM jobs WHERE run = ? AND state = 'running'", run)) continue;
    db.run("UPDATE runs SET state = 'capped', note = ? WHERE id = ?", own[0]?.refusal?.reason ?? null, run);
  }
}

/** The line that has got least far goes first, so that neither a free slot nor a cap always falls to the same one. */
function inTurn(db: Reader, lines: Line[]): Line[] {
  if (lines.length < 2) return [...lines];
  const sql =
    "SELECT count(*) AS jobs FROM jobs WHERE state IN ('running', 'done', 'failed') AND run = ? AND forecaster = ?";
  return lines
    .map((line) => ({ line, begun: db.get<{ jobs: number }>(sql, line.run, line.model.seq)?.jobs ?? 0 }))
    .sort((a, b) => a.begun - b.begun)
    .map(({ line }) => line);
}

export interface Claimed {
  claims: Claim[];
  /** Jobs are left that this process could work on. */
  hasMore: boolean;
  /** It ran out of time, so the next pass should follow at once. */
  wasCutShort?: boolean;
}

/**
 * Leases as many jobs as servers and caps allow, taking turns among runs and forecasters.
 * A forecaster whose key this process lacks is left to a process that has it.
 */
export function claimRuns(tx: Transaction, claimant: RunClaimant): Claimed {
  const lines = openLines(tx, claimant);
  const askable = lines.filter(({ model }) => missingKey(claimant.deps, model) === null);
  const claims: Claim[] = [];
  const waiting = inTurn(tx, askable);
  const stopAt = performance.now() + LONGEST_PASS_MS;
  for (let line = waiting.shift(); line; line = waiting.shift()) {
    const claim = claimFrom(tx, claimant, line);
    if (!claim) continue;
    if (claim !== 'passed') claims.push(claim);
    waiting.push(line);
    if (performance.now() > stopAt) break;
  }
  capRuns(tx, lines);
  const sql = `SELECT 1 FROM runs JOIN jobs ON run = runs.id
    WHERE runs.id = ? AND runs.state = 'running' AND jobs.state = 'queued' AND forecaster = ?`;
  return {
    claims,
    hasMore: askable.some(({ run, model }) => tx.get(sql, run, model.seq)),
    wasCutShort: waiting.length > 0,
  };
}
