import type { TrackRecord } from '../../../shared/contract/challenges.ts';
import type { ScoreFilter } from '../../../shared/contract/scores.ts';
import { required } from '../../../shared/model/errors.ts';
import { CHALLENGE_NAMESPACE } from '../../../shared/model/event-key.ts';
import { answerInWords, SHAPE_NAMES, scoreInWords } from '../../../shared/presentation/challenge-words.ts';
import { scoreAnswer, shapeOf } from '../../../shared/shapes/index.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import { isAmong } from '../../ledger/queries/names.ts';
import { firstVariantOf } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { readTrackRecords } from '../../questions/challenges/records.ts';
import {
  type Challenge,
  challengeAt,
  counting,
  entrantAt,
  settlementOf,
  submissionsTo,
} from '../../questions/challenges/store.ts';
import { answerAt } from '../../scoring/table/forecasts.ts';
import { cut, LONGEST_LABEL, LONGEST_TEXT, ROOM_BYTES, type Withheld } from './events.ts';
import type { ChallengeView } from './parts/questions.ts';

export interface ListedChallenges {
  challenges: ChallengeView[];
  /** For lack of room. */
  challengesLeftOut: number;
}

const ENDED = `SELECT seq FROM events WHERE collection = '${CHALLENGE_NAMESPACE}' AND resolution IS NOT NULL
  ORDER BY settles_at DESC, key`;

/** A track record is of all of a forecaster's challenges, so it can stand only under a filter that passes them all. */
export function recordsUnder(db: Reader, filter: ScoreFilter): TrackRecord[] {
  const { forecasters, venues, provenances, shape, ...others } = filter;
  const passes = (only: string[] | undefined, value: string): boolean => !only?.length || only.includes(value);
  const isNarrowed = Object.values(others).some((only) => only?.length);
  if (isNarrowed || !passes(venues, CHALLENGE_NAMESPACE) || !passes(provenances, 'live')) return [];
  return readTrackRecords(db)
    .records.filter((record) => record.shape === (shape ?? record.shape))
    .filter(({ forecaster }) =>
      isAmong(forecasters, required(firstVariantOf(db, readEntry(db, forecaster.id).seq), 'variant')),
    );
}

function describeChallenge(
  db: Reader,
  challenge: Challenge,
  shown: Set<string>,
  isWithheld?: Withheld,
): ChallengeView | null {
  const { title, details, rule, settlesAt } = challenge.terms;
  const settlement = required(settlementOf(db, challenge), 'settlement').body;
  if (settlement.cancelled) return null;
  const answers = counting(submissionsTo(db, challenge)).flatMap(({ seq, forecaster }) => {
    const { id, displayName: name } = entrantAt(db, forecaster);
    if (!shown.has(`${rule.shape} ${id}`)) return [];
    const [answer, body] = [answerAt(db, seq), readEntry(db, seq, 'forecast').body];
    const rationale = isWithheld?.(body.forecaster) ? undefined : body.rationale;
    return {
      id,
      name,
      answer: answerInWords(answer),
      score: scoreInWords(scoreAnswer(rule, answer, settlement)),
      rationale: rationale === undefined ? null : cut(readBlob(db, rationale), LONGEST_TEXT),
    };
  });
  if (answers.length === 0) return null;
  const { outcome, value, by } = settlement;
  const result = outcome && value ? `${outcome} (${value})` : (outcome ?? value);
  return {
    key: challenge.key,
    title: cut(title, LONGEST_LABEL),
    category: SHAPE_NAMES[rule.shape],
    endedAt: settlesAt,
    criteria: cut([details, shapeOf(rule).describeOutcome(rule)].filter(Boolean).join('\n'), LONGEST_TEXT),
    result: `${result}${by === 'person' ? ', settled by a person' : ''}`,
    answers,
  };
}

/** The settled challenges behind these records, latest first. No other's answers may be shown yet. */
export function listChallenges(db: Reader, records: TrackRecord[], isWithheld?: Withheld): ListedChallenges {
  const shown = new Set(records.map(({ shape, forecaster }) => `${shape} ${forecaster.id}`));
  const listed: ListedChallenges = { challenges: [], challengesLeftOut: 0 };
  let used = 0;
  for (const seq of shown.size === 0 ? [] : db.column(ENDED)) {
    const view = describeChallenge(db, challengeAt(db, seq), shown, isWithheld);
    if (!view) continue;
    if (used >= ROOM_BYTES) listed.challengesLeftOut += 1;
    else listed.challenges.push(view);
    used += Buffer.byteLength(JSON.stringify(view));
  }
  return listed;
}
