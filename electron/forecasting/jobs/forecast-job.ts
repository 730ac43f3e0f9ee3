import type { Forecast } from '../../../shared/model/forecast.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { idAt } from '../../ledger/entries.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { Model } from '../calls/model.ts';
import { thenAnswer } from '../forecasters/forecaster.ts';
import { forecasterFor } from '../forecasters/index.ts';
import type { ForecastJob, Sample } from '../forecasters/prompted.ts';
import type { Brief } from '../prompts/brief.ts';
import { readBrief } from '../prompts/brief.ts';
import { BUILT_IN_TEMPLATE, CHALLENGE_TEMPLATE, FORM_TEMPLATES } from '../prompts/built-in.ts';
import { readPrompt } from '../prompts/versions.ts';
import { poolOf, statementOf } from './forecasts.ts';
import type { PlannedJob } from './jobs.ts';
import { type JobRow, STALE, samplesOf } from './jobs.ts';
import type { Keep, Task } from './kinds.ts';
import { isAnswered, reasonToSkip, standingNow } from './rounds.ts';

/** Things change while a job waits. */
function reasonToDrop(db: Reader, job: JobRow, now: number): string | null {
  const event = getEvent(db, job.event);
  const round = getRound(db, job.round);
  if (isAnswered(db, job, event, round, job.isNamed ? standingNow(event, round, now) : null))
    return 'Another run answered it';
  if (job.isLive && !isOpenAt(event, now)) return 'The event closed before it was asked';
  if (db.get('SELECT 1 FROM runs WHERE id = ? AND stale_at <= ?', job.run, now)) return STALE;
  return reasonToSkip(db, event, round, now);
}

function subjectOf(db: Reader, job: JobRow): Pick<Forecast, 'round' | 'context' | 'prompt' | 'mode' | 'arm'> {
  return {
    round: idAt(db, job.roundEntry),
    context: job.context === null ? undefined : idAt(db, job.context),
    prompt: job.prompt === null ? undefined : idAt(db, job.prompt),
    mode: job.mode,
    arm: job.study === null || job.armName === null ? undefined : { study: job.study, name: job.armName },
  };
}

/** Appends one sample, and with the last of them the pool. */
function keepSample(job: JobRow, model: Model, { settings, brief }: ForecastJob, sample: Sample): Keep {
  return (tx, evidence) => {
    const { samples } = settings;
    const earlier = samples ? samplesOf(tx, job) : [];
    const statement = { ...subjectOf(tx, job), ...statementOf(tx, brief, sample), ...evidence };
    const own = tx.append('forecast', { forecaster: model.id, ...statement, sample: samples && earlier.length + 1 });
    if (!samples) return { state: 'done', forecast: own.seq, error: sample.note };
    if (earlier.length + 1 < samples) return { state: 'queued' };
    return {
      state: 'done',
      forecast: tx.append('forecast', poolOf(tx, brief, [...earlier, own.id], evidence.written)).seq,
    };
  };
}

export function templateOf(db: Reader, { prompt, form }: PlannedJob, { rule }: Brief): string {
  if (prompt !== null) return readPrompt(db, prompt).template;
  if (form) return FORM_TEMPLATES[form];
  return rule ? CHALLENGE_TEMPLATE : BUILT_IN_TEMPLATE;
}

export function forecastTask(db: Reader, job: JobRow, model: Model, now: number): Task | { skip: string } {
  const skip = reasonToDrop(db, job, now);
  if (skip) return { skip };
  const settings = { ...model.settings, samples: job.samples ?? model.settings.samples };
  const brief = readBrief(db, job, toInstant(now));
  const asked = { settings, brief, template: templateOf(db, job, brief), now };
  return {
    about: { purpose: 'forecast', ...subjectOf(db, job) },
    next: (steps) =>
      thenAnswer(forecasterFor(settings)(asked, steps), (sample) => keepSample(job, model, asked, sample)),
  };
}
