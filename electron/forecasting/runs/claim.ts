import { UserError } from '../../../shared/errors.ts';
import type { Dependencies } from '../../dependencies.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { worstCase } from '../calls/cost.ts';
import { serverOf } from '../calls/send.ts';
import { type Refusal, refusalOf, reserve } from '../calls/spend.ts';
import type { Dialogue, Topic, Turn } from '../dialogue/state.ts';
import { nextTurn } from '../dialogue/turns.ts';
import { getModel } from '../forecasters/configured.ts';
import { findKey, missingKey } from '../forecasters/keys.ts';
import type { Model } from '../forecasters/model.ts';
import { readBrief } from '../prompts/brief.ts';
import { BUILT_IN_TEMPLATE } from '../prompts/built-in.ts';
import { readPrompt } from '../prompts/versions.ts';
import { JOB_COLUMNS, type JobRow, moveJob, readDialogue } from './jobs.ts';
import { getRun } from './report.ts';
import { isAnswered, reasonToSkip, standingNow } from './rounds.ts';

/** A leased job, with its next call paid for in advance. */
export interface Claim {
  job: JobRow;
  model: Model;
  key: string | undefined;
  topic: Topic;
  dialogue: Dialogue;
  turn: Turn;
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
  /** Takes the lease on first use. */
  worker(): string;
}

function openLines(db: Writer, { deps, runs }: Claimant): Line[] {
  const rows = db.all<{ run: number; forecaster: number; name: string }>(
    `SELECT run, forecaster, name FROM (
       SELECT DISTINCT run, forecaster FROM jobs WHERE state = 'queued' AND run IN (SELECT id FROM runs WHERE state = 'running')
     ) JOIN forecasters ON seq = forecaster ORDER BY run, forecaster`,
  );
  return rows.flatMap(({ run, forecaster, name }) => {
    if (runs && !runs.includes(run)) return [];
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

function hasRoom(db: Reader, { settings, options }: Model, now: number): boolean {
  const server = serverOf(settings);
  const busy = db.get<{ calls: number }>(
    "SELECT count(*) AS calls FROM jobs WHERE state = 'running' AND server = ?",
    server,
  );
  return (
    (busy?.calls ?? 0) < options.concurrency &&
    !db.get('SELECT 1 FROM holds WHERE server = ? AND until > ?', server, now)
  );
}

/** A job waits while another run is making the same forecast. */
function nextDue(db: Reader, { run, model }: Line, now: number): JobRow | undefined {
  return db.get<JobRow>(
    `SELECT ${JOB_COLUMNS} FROM jobs job WHERE state = 'queued' AND run = ? AND forecaster = ? AND due_at <= ?
       AND NOT EXISTS (SELECT 1 FROM jobs WHERE round = job.round AND state = 'running'
         AND forecaster = job.forecaster AND prompt IS job.prompt AND mode = job.mode)
     ORDER BY id LIMIT 1`,
    run,
    model.seq,
    now,
  );
}

/** Things change while a job waits. */
function reasonToDrop(db: Reader, job: JobRow, now: number): string | null {
  const event = getEvent(db, job.event);
  const round = getRound(db, job.round);
  if (isAnswered(db, job, round, job.isNamed ? standingNow(event, round, now) : null)) return 'Another run answered it';
  if (job.isLive && !isOpenAt(event, now)) return 'The event closed before it was asked';
  return reasonToSkip(db, event, round, now);
}

function prepare(
  db: Writer,
  job: JobRow,
  model: Model,
  now: number,
): Pick<Claim, 'topic' | 'dialogue' | 'turn'> | null {
  try {
    const reason = reasonToDrop(db, job, now);
    if (reason) {
      moveJob(db, job.id, { state: 'skipped', error: reason });
      return null;
    }
    const template = job.prompt === null ? BUILT_IN_TEMPLATE : readPrompt(db, job.prompt).template;
    const topic = { settings: model.settings, brief: readBrief(db, job), template };
    const dialogue = readDialogue(db, job);
    return { topic, dialogue, turn: nextTurn(topic, dialogue, now) };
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
  while (hasRoom(db, model, now)) {
    const job = nextDue(db, line, now);
    if (!job) return undefined;
    const prepared = prepare(db, job, model, now);
    if (!prepared) continue;
    const payer = { ...getRun(db, run), run };
    const worstUsd = worstCase(model.options.price, prepared.turn.call);
    line.refusal = refusalOf(db, payer, model.name, worstUsd, now) ?? undefined;
    if (line.refusal) return undefined;
    db.run(
      "UPDATE jobs SET state = 'running', error = NULL, worker = ?, server = ? WHERE id = ?",
      claimant.worker(),
      serverOf(model.settings),
      job.id,
    );
    return {
      ...prepared,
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
  const sql =
    "SELECT count(*) AS jobs FROM jobs WHERE state IN ('running', 'done', 'failed') AND run = ? AND forecaster = ?";
  return lines
    .map((line) => ({ line, begun: db.get<{ jobs: number }>(sql, line.run, line.model.seq)?.jobs ?? 0 }))
    .sort((a, b) => a.begun - b.begun)
    .map(({ line }) => line);
}
