import type { ScoreRow } from '../../../../shared/contract/scores.ts';
import { formatInterval } from '../../../../shared/model/format.ts';
import { VERDICT_WORDS } from '../../../../shared/scoring/wording.ts';
import { differencesBetween } from '../format/differences.ts';
import type { StatedRow } from '../format/scores.ts';
import type { Corrections } from '../format/version.ts';
import { VERDICTS } from './words.ts';

const INTERVALS = [
  ['brierInterval', 'Brier'],
  ['eceInterval', 'ECE'],
  ['averageReturnInterval', 'return'],
  ['brierVsMarketInterval', 'gap to the market'],
] as const;

/** Each pair is one row, by scoring version 1 and by today's. */
export function correctionsOf(pairs: [then: StatedRow, today: ScoreRow][]): Corrections {
  const corrections: Corrections = { verdicts: [], intervals: [] };
  for (const [then, today] of pairs) {
    const name = `${today.label} (${today.provenance})`;
    if (then.verdict !== today.verdict) {
      const [was, is] = [VERDICTS[then.verdict ?? ''], today.verdict && VERDICT_WORDS[today.verdict]];
      corrections.verdicts.push(`${name}: the verdict was "${was ?? 'none'}", and is now "${is ?? 'none'}".`);
    }
    for (const [field, score] of INTERVALS) {
      if (differencesBetween(then[field], today[field]).next().done) continue;
      const [was, is] = [then, today].map((row) => (row[field] ? formatInterval(row[field], 4) : 'none'));
      corrections.intervals.push(`${name}: the interval of its ${score} was ${was}, and is now ${is}.`);
    }
  }
  return corrections;
}
