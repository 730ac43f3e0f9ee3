import { required, UserError } from '../../../shared/model/errors.ts';
import { HOUR } from '../../../shared/model/time.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { worstCase } from '../calls/cost.ts';
import { serverOf } from '../calls/send.ts';
import { type Refusal, refusalOf, reserve } from '../calls/spend.ts';
import { getModel } from '../forecasters/configured.ts';
import { findKey, missingKey } from '../forecasters/keys.ts';
import type { Model } from '../forecasters/model.ts';
import { forecastStep } from './forecast-step.ts';
import { inquiryStep } from './inquiry-step.ts';
import { type InquiryRow, JOB_COLUMNS, type JobRow, moveJob, type QueuedJob } from './jobs.ts';
import type { JobKind } from './kinds.ts';
import { getRun } from './report.ts';
import type { NextStep, Step } from './step.ts';

/** A leased job, with its next call paid for in advance. */
export interface Claim {
  job: QueuedJob;
  model: Model;
  key: string | undefined;
  step: Step;
  reservation: number;
}

/** The queued jobs of one forecaster in one run. */
interface Line {
  run: number;
  model: Model;
  refusal?: Refusal;
}

export interface Claimant {
  deps: Dependencies;
  /** The runs that it serves. All if absent. */
  runs?: number[];
  kinds: readonly JobKind[];
  /** Takes the lease on first use. */
  worker(): string;
}

function openLines(db: Writer, { deps, runs, kinds }: Claimant): Line[] {
  const rows = db.all<{ run: number; forecaster: number; name: string; kind: string | null }>(
    // One look-up for each forecaster, where DISTINCT would read every queued job. A run's jobs are all of one kind.
    `SELECT run, forecaster, name, kind FROM runs CROSS JOIN forecasters CROSS JOIN jobs
     WHERE runs.state = 'running' AND type = 'model' AND jobs.id =
       (SELECT id FROM jobs WHERE state = 'queued' AND run = runs.id AND forecaster = forecasters.seq LIMIT 1)
     ORDER BY run, forecaster`,
  );
  return rows.flatMap(({ run, forecaster, name, kind }) => {
    if (runs && !runs.includes(run)) return [];
    if (kind !== null && !kinds.some((known) => known.name === kind)) return [];
    const model = getModel(deps.ledger, name);
    if (model.seq === forecaster && !model.options.retired) return [{ run, model }];
    db.run(
      "UPDATE jobs SET state = 'skipped', error = ? WHERE state = 'queued' AND run = ? AND forecaster = ?",
      `"${name}" was ${model.options.retired ? 'retired' : 'changed'} before it was asked`,
      run,
      forecaster,
    );
    return [];
  });
}

/** No pause is longer, so one that ends further off was set before the clock went back, and is over. */
export const LONGEST_PAUSE = HOUR;

function hasRoom(db: Reader, { settings, options }: Model, now: number): boolean {
  const server = serverOf(settings);
  const busy = db.get<{ calls: number }>(
    "SELECT count(*) AS calls FROM jobs WHERE state = 'running' AND server = ?",
    server,
  );
  return (
    (busy?.calls ?? 0) < options.concurrency &&
    !db.get('SELECT 1 FROM holds WHERE server = ? AND until - ? BETWEEN 1 AND ?', server, now, LONGEST_PAUSE)
  );
}

/** A job waits while another run is asking the same. */
function nextDue(db: Reader, { run, model }: Line, now: number): JobRow | InquiryRow | undefined {
  return db.get<JobRow | InquiryRow>(
    `SELECT ${JOB_COLUMNS} FROM jobs job INDEXED BY jobs_state WHERE state = 'queued' AND run = +? AND forecaster = +?
       AND due_at - ? NOT BETWEEN 1 AND ${LONGEST_PAUSE}
       AND NOT EXISTS (SELECT 1 FROM jobs INDEXED BY jobs_round WHERE round IS job.round AND state = 'running'
         AND forecaster = job.forecaster AND prompt IS job.prompt AND mode IS job.mode
         AND study IS job.study AND arm IS job.arm AND kind IS job.kind AND subject IS job.subject)
     ORDER BY id LIMIT 1`,
    run,
    model.seq,
    now,
  );
}

function stepOf(db: Reader, { kinds }: Claimant, job: JobRow | InquiryRow, model: Model, now: number): NextStep {
  if (job.kind === null) return forecastStep(db, job, model, now);
  const kind = kinds.find(({ name }) => name === job.kind);
  return inquiryStep(db, required(kind, 'job kind'), job, model, now);
}

function prepare(db: Writer, claimant: Claimant, job: JobRow | InquiryRow, model: Model, now: number): Step | null {
  try {
    const step = stepOf(db, claimant, job, model, now);
    if (!('skip' in step)) return step;
    moveJob(db, job.id, { state: 'skipped', error: step.skip });
    return null;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    moveJob(db, job.id, { state: 'failed', error: error.message });
    return null;
  }
}

function claimFrom(db: Writer, claimant: Claimant, line: Line): Claim | undefined {
  const { deps } = claimant;
  const { run, model } = line;
  const now = deps.ledger.now();
  while (hasRoom(db, model, deps.clock.now())) {
    const job = nextDue(db, line, deps.clock.now());
    if (!job) return undefined;
    const step = prepare(db, claimant, job, model, now);
    if (!step) continue;
    const payer = { ...getRun(db, run), run };
    const worstUsd = worstCase(model.options.price, step.call);
    line.refusal = refusalOf(db, payer, model.name, worstUsd, now) ?? undefined;
    if (line.refusal) return undefined;
    db.run(
      "UPDATE jobs SET state = 'running', error = NULL, worker = ?, server = ? WHERE id = ?",
      claimant.worker(),
      serverOf(model.settings),
      job.id,
    );
    return {
      step,
      job,
      model,
      key: findKey(deps, model),
      reservation: reserve(db, payer, job.id, worstUsd, now),
    };
  }
  return undefined;
}

function capRuns(db: Writer, lines: Line[]): void {
  for (const [run, own] of Map.groupBy(lines, (line) => line.run)) {
    const isStuck = own.every(({ refusal }) => refusal && !refusal.mayPass);
    if (!isStuck || db.get("SELECT 1 FROM jobs WHERE run = ? AND state = 'running'", run)) continue;
    db.run("UPDATE runs SET state = 'capped', note = ? WHERE id = ?", own[0]?.refusal?.reason ?? null, run);
  }
}

/**
 * Leases as many jobs as servers and caps allow, taking turns among runs and forecasters.
 * A forecaster whose key this process lacks is left to a process that has it.
 */
export function claimJobs(db: Writer, claimant: Claimant): { claims: Claim[]; hasMore: boolean } {
  const lines = openLines(db, claimant);
  const askable = lines.filter(({ model }) => missingKey(claimant.deps, model) === null);
  const claims: Claim[] = [];
  const waiting = inTurn(db, askable);
  for (let line = waiting.shift(); line; line = waiting.shift()) {
    const claim = claimFrom(db, claimant, line);
    if (!claim) continue;
    claims.push(claim);
    waiting.push(line);
  }
  capRuns(db, lines);
  const sql = "SELECT 1 FROM jobs WHERE state = 'queued' AND run = ? AND forecaster = ?";
  const hasMore = askable.some(({ run, model }) => getRun(db, run).state === 'running' && db.get(sql, run, model.seq));
  return { claims, hasMore };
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
