import { type Interval, intervalOf, meanWithError, type Ratio, reachAt, type Valued } from './estimate.ts';
import { criticalValue, SAME_SCORE, type Test } from './significance.ts';

/** With fewer events a row is provisional, has no rank, and gets no verdict. */
export const MIN_EVENTS = 30;

/** What a gap shows, before any rule on how it came about. */
export const FINDINGS = ['better', 'worse', 'unclear', 'tooFew'] as const;
export type Finding = (typeof FINDINGS)[number];

/** `exploratory` stands for a `better` or `worse` that was found by choosing a slice or a setting. */
export const VERDICTS = [...FINDINGS, 'exploratory', 'withheld'] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface TestedGap {
  events: number;
  /** Null of no events. */
  ratio: Ratio | null;
  /** It allows for the tries and the looks, so it excludes 0 just where the finding is `better` or `worse`. */
  interval: Interval | null;
  finding: Finding;
}

function testRatio(ratio: Ratio | null, events: number, test: Test): TestedGap {
  const interval = ratio && intervalOf(ratio, [-Infinity, Infinity], reachAt(criticalValue(test, ratio.clusters)));
  if (events < MIN_EVENTS || !interval) return { events, ratio, interval, finding: 'tooFew' };
  if (interval[1] < -SAME_SCORE) return { events, ratio, interval, finding: 'better' };
  return { events, ratio, interval, finding: interval[0] > SAME_SCORE ? 'worse' : 'unclear' };
}

/** The one test of a paired difference, one for each event, in a score where lower is better. */
export function testGap(gaps: Valued[], test: Test): TestedGap {
  return testRatio(gaps.length > 0 ? meanWithError(gaps) : null, gaps.length, test);
}
