import type { JobState } from '../../../shared/contract/runs.ts';
import type { VariantKey } from '../../ledger/queries/variants.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import { type Dialogue, dialogue, NEW_DIALOGUE } from '../dialogue/state.ts';
import type { BriefKey } from '../prompts/brief.ts';

/** One forecast to make. */
export interface PlannedJob extends BriefKey, Required<Omit<VariantKey, 'mode' | 'signer'>> {
  event: number;
  /** Null for the forecaster's own number. */
  samples: number | null;
  isLive: number;
  isNamed: number;
}

export interface QueuedJob {
  id: number;
  run: number;
  forecaster: number;
  setbacks: number;
}

export interface JobRow extends PlannedJob, QueuedJob {
  kind: null;
}

/** A job of some `JobKind`. */
export interface InquiryRow extends QueuedJob {
  kind: string;
  subject: string;
}

export const STALE = 'Its prices went stale while it waited';

export const JOB_COLUMNS = `id, run, forecaster, kind, subject, prompt, mode, event, round, round_entry AS roundEntry,
  context, study, arm AS armName, form, samples, is_live AS isLive, is_named AS isNamed, setbacks`;

export function insertJob(db: Writer, run: number, job: PlannedJob): void {
  db.run(
    `INSERT INTO jobs
       (run, forecaster, prompt, mode, event, round, round_entry, context, study, arm, form, samples, is_live, is_named)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    run,
    job.forecaster,
    job.prompt,
    job.mode,
    job.event,
    job.round,
    job.roundEntry,
    job.context,
    job.study,
    job.armName,
    job.form ?? null,
    job.samples,
    job.isLive,
    job.isNamed,
  );
}

export interface JobChange {
  state: Exclude<JobState, 'running'>;
  error?: string | null;
  dueAt?: number;
  setbacks?: number;
  forecast?: number;
}

/** Moves a job on and gives up its lease. */
export function moveJob(db: Writer, id: number, { state, error, dueAt, setbacks, forecast }: JobChange): void {
  db.run(
    'UPDATE jobs SET state = ?, error = ?, due_at = ?, setbacks = ?, forecast = ?, worker = NULL, server = NULL WHERE id = ?',
    state,
    error ?? null,
    dueAt ?? 0,
    setbacks ?? 0,
    forecast ?? null,
    id,
  );
}

/** Brings runs into line with their jobs, after any job has moved. */
export function closeRuns(db: Writer, now: number): void {
  db.run(
    `UPDATE jobs SET state = 'cancelled', error = NULL
     WHERE state = 'queued' AND run IN (SELECT id FROM runs WHERE state = 'cancelled')`,
  );
  db.run(
    `UPDATE runs SET state = 'finished', note = NULL, finished_at = ? WHERE state IN ('running', 'paused', 'capped')
       AND NOT EXISTS (SELECT 1 FROM jobs WHERE run = runs.id AND state IN ('queued', 'running'))`,
    now,
  );
}

function isInquiry(job: PlannedJob | InquiryRow): job is InquiryRow {
  return 'kind' in job && job.kind !== null;
}

function dialogueKey(job: PlannedJob | InquiryRow): string {
  if (isInquiry(job)) return JSON.stringify([job.forecaster, job.kind, job.subject]);
  const { forecaster, prompt, mode, roundEntry, context, isLive, study, armName } = job;
  return JSON.stringify([forecaster, prompt, mode, roundEntry, context, isLive, study, armName]);
}

export function readDialogue(db: Reader, job: PlannedJob | InquiryRow): Dialogue {
  const row = db.get<{ value: string }>('SELECT value FROM dialogues WHERE key = ?', dialogueKey(job));
  return row ? dialogue.parse(JSON.parse(row.value)) : NEW_DIALOGUE;
}

/** Null once the forecast is made. */
export function writeDialogue(db: Writer, job: PlannedJob | InquiryRow, value: Dialogue | null): void {
  if (value) db.run('INSERT OR REPLACE INTO dialogues VALUES (?, ?)', dialogueKey(job), JSON.stringify(value));
  else db.run('DELETE FROM dialogues WHERE key = ?', dialogueKey(job));
}
