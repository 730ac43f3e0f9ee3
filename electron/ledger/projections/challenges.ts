import { hash } from 'node:crypto';
import { outcomesOf } from '../../../shared/model/challenge.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { type CitedSource, faultInAnswer } from '../../../shared/model/submission.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { readEntry } from '../entries.ts';
import { originOf, timeOfAct } from '../queries/origins.ts';
import { referTo, type Target } from './target.ts';

/** A challenge's id is already a hash of its text and criteria. */
export function intentOf(challenge: string, sources: CitedSource[] = []): string {
  const set = [...new Set(sources.map(({ url, title }) => url ?? title ?? ''))].sort();
  return hash('sha256', JSON.stringify([challenge, set]), 'hex');
}

export function projectChallenge({ db }: Target, { seq, body }: Entry<'challenge'>): void {
  db.run(
    'INSERT INTO challenges VALUES (?, ?, ?, ?, ?, ?, ?, NULL)',
    seq,
    body.written.author,
    body.rule.shape,
    body.template ?? null,
    body.period ?? null,
    toMillis(body.deadline),
    toMillis(body.settlesAt),
  );
}

export function projectSubmission(target: Target, { seq, body }: Entry<'submission'>): void {
  const challenge = readEntry(target.record, body.challenge, 'challenge');
  const fault = faultInAnswer(challenge.body.rule, body.answer);
  if (fault) throw new UserError(fault);
  if (body.revises) referTo(target, body.revises.id, 'submission');
  if (body.written.author !== challenge.body.written.author) {
    throw new UserError('A challenge takes submissions only in the workspace that published it.');
  }
  const madeAt = timeOfAct(toMillis(body.written.at), originOf(target.db, seq));
  target.db.run(
    'INSERT INTO submissions VALUES (?, ?, ?, ?, ?, ?)',
    seq,
    challenge.seq,
    referTo(target, body.forecaster, 'forecaster'),
    madeAt,
    Number(madeAt >= toMillis(challenge.body.deadline)),
    intentOf(body.challenge, body.sources),
  );
}

export function projectSettlement(target: Target, { seq, body }: Entry<'settlement'>): void {
  const { db, record } = target;
  const challenge = readEntry(record, body.challenge, 'challenge');
  const { rule, written } = challenge.body;
  if (body.written.author !== written.author) throw new UserError('Only its publisher can settle a challenge.');
  const standing = db.get<{ settlement: number | null }>(
    'SELECT settlement FROM challenges WHERE seq = ?',
    challenge.seq,
  );
  const replaced = body.replaces ? referTo(target, body.replaces.id, 'settlement') : null;
  if (standing?.settlement !== replaced) throw new UserError('This challenge has already been settled or cancelled.');
  const isWhole = rule.shape === 'number' ? body.value !== undefined : outcomesOf(rule).includes(body.outcome ?? '');
  if (body.status === 'settled' && !isWhole) throw new UserError('The outcome does not fit the challenge.');
  db.run('INSERT INTO settlements VALUES (?, ?, ?)', seq, challenge.seq, body.status);
  db.run('UPDATE challenges SET settlement = ? WHERE seq = ?', seq, challenge.seq);
}
