import type { Stamp } from '../../../shared/model/common.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { idAt } from '../../ledger/entries.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { afresh, type Dialogue, type Outcome, type Topic } from '../dialogue/state.ts';
import { advance, nextTurn } from '../dialogue/turns.ts';
import type { Model } from '../forecasters/model.ts';
import { readBrief } from '../prompts/brief.ts';
import { BUILT_IN_TEMPLATE } from '../prompts/built-in.ts';
import { FORMS } from '../prompts/forms.ts';
import { readPrompt } from '../prompts/versions.ts';
import { poolOf, statementOf } from './forecasts.ts';
import { type JobChange, type JobRow, readDialogue, STALE, writeDialogue } from './jobs.ts';
import { isAnswered, reasonToSkip, standingNow } from './rounds.ts';
import type { NextStep } from './step.ts';

interface Forecasting {
  job: JobRow;
  model: Model;
  topic: Topic;
}

/** Things change while a job waits. */
function reasonToDrop(db: Reader, job: JobRow, now: number): string | null {
  const event = getEvent(db, job.event);
  const round = getRound(db, job.round);
  if (isAnswered(db, job, round, job.isNamed ? standingNow(event, round, now) : null)) return 'Another run answered it';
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

function keepAnswer(
  tx: Transaction,
  { job, model, topic }: Forecasting,
  dialogue: Dialogue,
  { answer, shown, note }: Outcome & { next: 'answer' },
  written: Stamp,
): JobChange {
  const { samples } = topic.settings;
  const own = tx.append('forecast', {
    forecaster: model.id,
    ...subjectOf(tx, job),
    ...statementOf(tx, topic.brief, answer, shown),
    attempts: dialogue.attempts,
    sample: samples && dialogue.members.length + 1,
    written,
  });
  const members = [...dialogue.members, own.id];
  const isComplete = members.length >= (samples ?? 1);
  writeDialogue(tx, job, isComplete ? null : { ...afresh(dialogue), members });
  if (!isComplete) return { state: 'queued' };
  if (!samples) return { state: 'done', forecast: own.seq, error: note };
  return { state: 'done', forecast: tx.append('forecast', poolOf(tx, members, written)).seq };
}

export function forecastStep(db: Reader, job: JobRow, model: Model, now: number): NextStep {
  const skip = reasonToDrop(db, job, now);
  if (skip) return { skip };
  const unsaved = job.form ? FORMS[job.form].template : BUILT_IN_TEMPLATE;
  const template = job.prompt === null ? unsaved : readPrompt(db, job.prompt).template;
  const settings = { ...model.settings, samples: job.samples ?? model.settings.samples };
  const topic = { settings, brief: readBrief(db, job), template };
  const before = readDialogue(db, job);
  const turn = nextTurn(topic, before, now);
  return {
    call: turn.call,
    land(tx, arrival) {
      const { outcome, error, ...advanced } = advance(topic, before, turn, arrival.exchange);
      const attempt = arrival.record({ purpose: turn.purpose, ...subjectOf(tx, job), error: error?.toWellFormed() });
      const dialogue = { ...advanced.dialogue, attempts: [...advanced.dialogue.attempts, attempt] };
      if (outcome.next === 'answer') return keepAnswer(tx, { job, model, topic }, dialogue, outcome, arrival.written);
      writeDialogue(tx, job, dialogue);
      if (outcome.next === 'call') return { state: 'queued' };
      return outcome.failure ? { failure: outcome.failure } : { state: 'failed', error: outcome.reason };
    },
  };
}
