import type { Resolution } from '../../../shared/model/resolution.ts';
import type { Answer, Rule, Shape } from '../../../shared/shapes/index.ts';
import { scoreAnswer } from '../../../shared/shapes/index.ts';
import type { AnswerScore } from '../../../shared/shapes/shape.ts';
import type { Reader } from '../../ledger/sql.ts';
import { answerAt, challengesWhere, counting, settlementOf, submissionsTo } from './store.ts';

export interface Result {
  /** Challenges about one day move together, so they are drawn together. */
  cluster: string;
  challenge: string;
  title: string;
  rule: Rule;
  answer: Answer;
  settlement: Resolution;
  score: AnswerScore;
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
  for (const challenge of challengesWhere(
    db,
    'SELECT seq FROM events WHERE shape = ? AND sealed ORDER BY seq',
    shape,
  )) {
    const { title, rule, period, settlesAt } = challenge.terms;
    const settlement = settlementOf(db, challenge)?.body;
    const rows = submissionsTo(db, challenge).filter(({ forecaster }) => forecaster === (only ?? forecaster));
    for (const forecaster of new Set(rows.filter(({ late }) => late).map((row) => row.forecaster)))
      tallyOf(forecaster).late++;
    for (const row of counting(rows)) {
      const tally = tallyOf(row.forecaster);
      if (!settlement) tally.open++;
      else if (settlement.cancelled) tally.cancelled++;
      else {
        const answer = answerAt(db, row.seq);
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
