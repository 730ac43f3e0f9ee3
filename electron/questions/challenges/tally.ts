import type { ChallengeScore } from '../../../shared/contract/challenges.ts';
import type { Rule, Shape } from '../../../shared/model/challenge.ts';
import type { Settlement } from '../../../shared/model/settlement.ts';
import type { Answer } from '../../../shared/model/submission.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Reader } from '../../ledger/sql.ts';
import { scoreAnswer } from './score.ts';
import { counting, settlementOf, submissionsTo } from './store.ts';

export interface Result {
  /** Challenges about one day move together, so they are drawn together. */
  cluster: string;
  challenge: string;
  title: string;
  rule: Rule;
  answer: Answer;
  settlement: Settlement;
  score: ChallengeScore;
}

export interface Tally {
  results: Result[];
  open: number;
  late: number;
  cancelled: number;
}

/** By the seq of each forecaster who entered a challenge of this shape, or of `only` that one. */
export function tallies(db: Reader, shape: Shape, only?: number): Map<number, Tally> {
  const byForecaster = new Map<number, Tally>();
  const tallyOf = (forecaster: number): Tally => {
    const tally = byForecaster.get(forecaster) ?? { results: [], open: 0, late: 0, cancelled: 0 };
    byForecaster.set(forecaster, tally);
    return tally;
  };
  for (const { seq } of db.all<{ seq: number }>('SELECT seq FROM challenges WHERE shape = ? ORDER BY seq', shape)) {
    const challenge = readEntry(db, seq, 'challenge');
    const { title, rule, period, settlesAt } = challenge.body;
    const settlement = settlementOf(db, challenge)?.body;
    const rows = submissionsTo(db, challenge).filter(({ forecaster }) => forecaster === (only ?? forecaster));
    for (const forecaster of new Set(rows.filter(({ late }) => late).map((row) => row.forecaster)))
      tallyOf(forecaster).late++;
    for (const row of counting(rows)) {
      const tally = tallyOf(row.forecaster);
      if (!settlement) tally.open++;
      else if (settlement.status === 'cancelled') tally.cancelled++;
      else {
        const { answer } = readEntry(db, row.seq, 'submission').body;
        const cluster = period ?? settlesAt.slice(0, 10);
        tally.results.push({
          cluster,
          challenge: challenge.id,
          title,
          rule,
          answer,
          settlement,
          score: scoreAnswer(rule, answer, settlement),
        });
      }
    }
  }
  return byForecaster;
}
