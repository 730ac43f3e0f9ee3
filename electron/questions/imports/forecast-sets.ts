import type { ForecastSet, ForecastSetChoice, ForecastSetRequest } from '../../../shared/contract/forecast-sets.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { splitEventKey } from '../../../shared/model/event-key.ts';
import { DAY } from '../../../shared/model/time.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { type ForecastRow, forecastsOf } from '../../ledger/queries/forecasts.ts';
import { roundsOf } from '../../ledger/queries/rounds.ts';
import { labelOf, readVariants } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { unpackVector, valueAt } from '../../ledger/vectors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { FORECASTBENCH, type QuestionName, questionNameOf, roundOfSet, startOfDay } from './question-sets.ts';

interface Question extends QuestionName {
  event: number;
  /** By variant. */
  answers: Map<number, ForecastRow>;
}

/** Each variant's last forecast from the set's round until the end of its due date. Of a round's backtests, the first counts. */
function answersOf(db: Reader, event: number, frozenAt: number, due: number): Question['answers'] {
  const forecasts = forecastsOf(db, event).filter(({ standing }) => standing !== 'late');
  const answers: Question['answers'] = new Map();
  for (const { seq, takenAt } of forecasts.length > 0 ? roundsOf(db, event) : []) {
    if (takenAt === null || takenAt < frozenAt || takenAt >= due + DAY) continue;
    for (const forecast of forecasts.filter(({ round }) => round === seq)) {
      const isRepeat = forecast.standing === 'backtest' && answers.get(forecast.variant)?.round === seq;
      if (!isRepeat) answers.set(forecast.variant, forecast);
    }
  }
  return answers;
}

function questionsOf(db: Reader, round: string): Question[] {
  const due = startOfDay(round);
  const sql = 'SELECT seq, key FROM events WHERE key GLOB ? ORDER BY key';
  return db.all<{ seq: number; key: string }>(sql, `${FORECASTBENCH}:*`).flatMap(({ seq, key }) => {
    const name = questionNameOf(splitEventKey(key).outsideId);
    const own = (name.dates?.due ?? round) === round && roundOfSet(db, seq, due);
    return own ? { ...name, event: seq, answers: answersOf(db, seq, own.takenAt, due) } : [];
  });
}

function importedRounds(db: Reader): string[] {
  const sql = `SELECT DISTINCT body ->> '$.options.due' AS due FROM entries
    WHERE kind = 'import' AND due IS NOT NULL ORDER BY due DESC`;
  return db.all<{ due: string }>(sql).map(({ due }) => due);
}

export function listForecastSets({ ledger }: Dependencies): ForecastSetChoice[] {
  return ledger.read((db) => {
    const variants = readVariants(db).filter(({ arm }) => arm === null);
    return importedRounds(db).flatMap((round) => {
      const questions = questionsOf(db, round);
      return variants
        .map((variant) => ({
          round,
          variant: variant.seq,
          forecaster: variant.name,
          label: labelOf(variant, variants),
          answered: questions.filter(({ answers }) => answers.has(variant.seq)).length,
          questions: questions.length,
        }))
        .filter(({ answered }) => answered > 0);
    });
  });
}

function lineOf(db: Reader, { id, source, dates }: Question, answer: ForecastRow): ForecastSet['forecasts'][number] {
  const { rationale } = readEntry(db, answer.seq, 'forecast').body;
  return {
    id,
    source,
    forecast: required(valueAt(unpackVector(answer.probabilities), 0), 'probability'),
    resolution_date: dates?.resolution ?? null,
    reasoning: rationale === undefined ? null : readBlob(db, rationale),
  };
}

export function buildForecastSet({ ledger }: Dependencies, request: ForecastSetRequest): Disclosed<ForecastSet> {
  const { round, organization } = request;
  const { name, forecasts, events } = ledger.read((db) => {
    const variant = readVariants(db).find(({ seq }) => seq === request.variant);
    const questions = importedRounds(db).includes(round) ? questionsOf(db, round) : [];
    const answered = questions.filter(({ answers }) => answers.has(request.variant));
    if (!variant || answered.length === 0)
      throw new UserError(`This forecaster has answered nothing in a ForecastBench round that was due on ${round}.`);
    return {
      name: variant.name,
      forecasts: answered.map((one) => lineOf(db, one, required(one.answers.get(variant.seq), 'answer'))),
      events: answered.map(({ event }) => getEvent(db, event).key),
    };
  });
  // An imported set's forecaster is named "model (organization)".
  const suffix = ` (${organization})`;
  const result = {
    organization,
    model: name.endsWith(suffix) ? name.slice(0, -suffix.length) : name,
    model_organization: request.modelOrganization,
    question_set: `${round}-llm.json`,
    forecasts,
  };
  return { result, events };
}
