import type { EventStatus } from '../../../shared/contract/events.ts';
import type { OwnQuestion, QuestionKind } from '../../../shared/contract/questions.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { isChallenge, isOwnQuestion, makeEventKey, OWN_NAMESPACE } from '../../../shared/model/event-key.ts';
import type { EventTerms } from '../../../shared/model/question.ts';
import type { Resolution } from '../../../shared/model/resolution.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { endingInWords } from '../../../shared/presentation/challenge-words.ts';
import { answer } from '../../../shared/shapes/index.ts';
import { ruleOf } from '../../../shared/shapes/markets.ts';
import { readEntry, readVersion } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { EVENT_COLUMNS, type EventRow, eventNamed } from '../../ledger/queries/events.ts';
import { isOwn } from '../../ledger/queries/origins.ts';
import { mayLeave } from '../../ledger/queries/privacy.ts';
import type { Reader } from '../../ledger/sql.ts';
import { statusOf } from '../../ledger/standing.ts';
import { callerTest, mayAmend } from '../../ledger/teammates.ts';
import { dateInWords, localTime } from './dates.ts';

/** One that was written in this workspace. */
export function findOwnQuestion(db: Reader, name: string): EventRow {
  const event = eventNamed(db, name);
  if (!mayAmend(db, event.key)) throw new UserError(`Only its author or an owner can change "${event.title}".`);
  if (isOwnQuestion(event.key) && isOwn(db, event.seq)) return event;
  const instead = isChallenge(event.key)
    ? 'It is a challenge, which its rule settles.'
    : isOwnQuestion(event.key)
      ? 'Another workspace wrote it.'
      : 'Its outcome comes from its venue or its file, and can be disputed on its own screen.';
  throw new UserError(`"${event.title}" is not one of your own questions. ${instead}`);
}

export function kindOf({ rule }: Pick<EventTerms, 'rule'>): QuestionKind {
  return rule ? (rule.isDate ? 'date' : 'number') : 'yes-no';
}

export function outcomeInWords(
  terms: EventTerms,
  ending: Pick<Resolution, 'outcomes' | 'cancelled' | 'value'>,
): string {
  const rule = ruleOf(terms);
  if (!rule) return required(ending.outcomes[0], 'outcome').result;
  return ending.cancelled ? 'void' : endingInWords(rule, ending);
}

/** Only what the caller typed, which blind mode never hides. */
function latestForecast(db: Reader, event: EventRow): OwnQuestion['forecast'] {
  const sql = `SELECT f.seq, name FROM forecasts f JOIN variants v ON v.seq = f.variant JOIN forecasters who ON who.seq = v.forecaster
    WHERE event = +? AND who.type = 'person' AND who.signer = (SELECT author FROM head) AND standing = 'live'
    ORDER BY made_at DESC, f.seq DESC`;
  const isCaller = callerTest(db);
  const row = db.all<{ seq: number; name: string }>(sql, event.seq).find(({ name }) => isCaller(name));
  if (!row) return null;
  const { body } = readEntry(db, row.seq, 'forecast');
  const probability = body.probabilities[0] ?? null;
  return { forecaster: row.name, probability, answer: body.answer ? answer.parse(body.answer) : null };
}

export function viewQuestion(db: Reader, event: EventRow, now: number, timeZone: string | undefined): OwnQuestion {
  const terms = readVersion(db, event.version).body;
  const by = required(terms.scheduledClose, 'date');
  const ending = event.resolution === null ? null : readEntry(db, event.resolution, 'resolution').body;
  return {
    id: event.key,
    title: event.title,
    kind: kindOf(terms),
    by,
    byInWords: dateInWords(localTime(toMillis(by), timeZone)),
    status: statusOf(event, now),
    isPrivate: terms.policy?.private === true,
    isExported: mayLeave(db, event.seq, 'export'),
    outcome: ending && outcomeInWords(terms, ending),
    forecast: latestForecast(db, event),
  };
}

export function listQuestions(ledger: Ledger, status?: EventStatus, timeZone?: string): OwnQuestion[] {
  const now = ledger.now();
  const sql = `SELECT ${EVENT_COLUMNS} FROM events WHERE key GLOB ?
    ORDER BY settled_at IS NOT NULL, settled_at DESC, scheduled_close, seq`;
  return ledger.read((db) =>
    db
      .all<EventRow>(sql, makeEventKey(OWN_NAMESPACE, '*'))
      .filter(
        (event) => isOwn(db, event.seq) && mayAmend(db, event.key) && (!status || statusOf(event, now) === status),
      )
      .map((event) => viewQuestion(db, event, now, timeZone)),
  );
}
