import type { Arm, ContextMode } from '../../../shared/model/common.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { DAY, toMillis } from '../../../shared/model/time.ts';
import { readEntry } from '../entries.ts';
import { caseSensitiveNames, firstSpelling } from '../queries/names.ts';
import { findVariant } from '../queries/variants.ts';
import { readSetting } from '../settings.ts';
import { referTo, referToRound, referToVersion, signerAt, type Target, versionAt } from './target.ts';

function endOfDay(date: string | undefined): number | null {
  const start = toMillis(date);
  return start === null ? null : start + DAY - 1;
}

export function projectForecaster(target: Target, { seq, body }: Entry<'forecaster'>): void {
  const identity = [body.written?.author ?? signerAt(target, seq), body.name, body.type];
  target.db.run(
    `INSERT INTO forecasters
     SELECT ?, ?, ?, ?, count(*) + 1, ?, ?, ? FROM forecasters WHERE signer = ? AND name = ? AND type = ?`,
    seq,
    ...identity,
    body.settings?.provider ?? null,
    endOfDay(body.settings?.cutoff),
    body.settings?.uses === undefined ? null : referTo(target, body.settings.uses, 'forecaster'),
    ...identity,
  );
}

/** Anyone else's correction of a version's cutoff is kept, and changes nothing. */
export function projectCutoff(target: Target, { seq, body }: Entry<'cutoff'>): void {
  const { db } = target;
  const forecaster = referTo(target, body.forecaster, 'forecaster');
  const sql = "SELECT 1 FROM forecasters WHERE seq = ? AND signer = ? AND type = 'model'";
  if (!db.get(sql, forecaster, signerAt(target, seq))) return;
  db.run('INSERT INTO cutoffs VALUES (?, ?, ?)', seq, forecaster, body.cutoff ?? null);
  db.run('UPDATE forecasters SET cutoff = ? WHERE seq = ?', endOfDay(body.cutoff), forecaster);
}

export function projectPrompt(target: Target, { seq, body }: Entry<'prompt'>): void {
  const identity = [body.name, signerAt(target, seq)];
  const sql = 'INSERT INTO prompts SELECT ?, ?, count(*) + 1, ? FROM prompts WHERE name = ? AND signer = ?';
  target.db.run(sql, seq, ...identity, ...identity);
}

/** The variant that a forecast or attempt belongs to, which takes the seq of the first such entry. */
export function ensureVariant(
  target: Target,
  seq: number,
  body: { forecaster: string; prompt?: string; mode?: ContextMode; arm?: Arm },
): number {
  const named = referTo(target, body.forecaster, 'forecaster');
  // In the order of the table's columns.
  const key = {
    forecaster: readSetting(target.record, caseSensitiveNames) ? named : firstSpelling(target.db, named),
    prompt: body.prompt === undefined ? null : referTo(target, body.prompt, 'prompt'),
    mode: body.mode ?? null,
    study: body.arm?.study ?? null,
    armName: body.arm?.name ?? null,
    signer: signerAt(target, seq),
  };
  const existing = findVariant(target.db, key);
  if (existing !== undefined) return existing;
  target.db.run('INSERT INTO variants VALUES (?, ?, ?, ?, ?, ?, ?)', seq, ...Object.values(key));
  return seq;
}

export function projectAttempt(target: Target, { seq, body }: Entry<'attempt'>): void {
  const asksForForecast = body.purpose === 'forecast' || body.purpose === 'repair';
  target.db.run(
    'INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?)',
    seq,
    referTo(target, body.forecaster, 'forecaster'),
    asksForForecast ? ensureVariant(target, seq, body) : null,
    body.round === undefined ? null : referToRound(target, body.round).round,
    toMillis(body.written.at),
    body.costUsd ?? null,
    // A stored error is only marked: its text is read from the entry.
    typeof body.error === 'object' ? '' : (body.error ?? null),
  );
}

export function projectAssessment(target: Target, { seq, body }: Entry<'assessment'>): void {
  const { db, record } = target;
  const forecast = body.type === 'recall' ? null : referTo(target, body.forecast, 'forecast');
  const { event } =
    body.type === 'recall'
      ? referToVersion(target, body.question)
      : versionAt(target, referToRound(target, readEntry(record, body.forecast, 'forecast').body.round).version);
  const assessor = referTo(target, body.assessor, 'forecaster');
  db.run('INSERT INTO assessments VALUES (?, ?, ?, ?)', seq, assessor, event, forecast);
}
