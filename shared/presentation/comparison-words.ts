import type { Comparison, Contender } from '../contract/compare.ts';
import { countOf, formatCount, formatFixed } from '../model/format.ts';
import { MIN_CLUSTERS } from '../scoring/estimate.ts';
import { SIGNIFICANCE } from '../scoring/significance.ts';
import { MIN_EVENTS, SAME_SCORE } from '../scoring/verdict.ts';
import { countsInWords, FLAGS } from '../scoring/wording.ts';
import { lossOf } from '../shapes/index.ts';

const BEYOND_REACH = 1_000_000;

/** A contender's label, with its provenance where another of these has the same label. */
export function contenderName({ label, provenance }: Contender, among: Contender[]): string {
  return among.filter((other) => other.label === label).length > 1 ? `${label}, ${provenance}` : label;
}

export function sideNames({ first, second }: Comparison): [string, string] {
  return [contenderName(first, [first, second]), contenderName(second, [first, second])];
}

function outlookOf({ gap, eventsNeeded, detectableGap }: Comparison): string {
  if (eventsNeeded === null) {
    const reach =
      (detectableGap ?? 0) > SAME_SCORE ? 'They score the same overall' : 'They score the same on every event';
    return `${reach}, so there is no gap to plan a sample by.`;
  }
  const needed = eventsNeeded > BEYOND_REACH ? 'over a million' : `about ${formatCount(eventsNeeded)}`;
  return `If the true gap is the ${formatFixed(Math.abs(gap ?? 0), 4)} seen here, it would take ${needed} events in all to show it four times in five. So far, only a gap of ${formatFixed(detectableGap, 4)} or more would show as often.`;
}

/** The verdict in a sentence, and what stands behind it. */
export function verdictInWords(comparison: Comparison): { headline: string; detail: string } {
  const [first, second] = sideNames(comparison);
  const events = countOf(comparison.events, 'shared event');
  const lean = (comparison.pValue ?? 1) < SIGNIFICANCE ? ' once the skew of a few large gaps is allowed for' : '';
  const beats = (winner: string, loser: string): ReturnType<typeof verdictInWords> => ({
    headline: `${winner} beats ${loser}`,
    detail: `Over ${events}, the whole 95% interval of the gap is on one side of 0, so luck is an unlikely cause.`,
  });
  switch (comparison.verdict) {
    case 'better':
      return beats(first, second);
    case 'worse':
      return beats(second, first);
    case 'unclear':
      return {
        headline: `The gap between ${first} and ${second} could be luck`,
        detail: `Over ${events}, its 95% interval includes 0${lean}. ${outlookOf(comparison)}`,
      };
    case 'tooFew':
      return {
        headline: comparison.events === 0 ? `${first} and ${second} share no round` : 'Too few events to tell',
        detail:
          comparison.events < MIN_EVENTS
            ? `They have ${events}. A verdict takes at least ${MIN_EVENTS}, and a small gap takes hundreds.`
            : `Their ${events} fall in under ${MIN_CLUSTERS} clusters, which says too little about luck.`,
      };
  }
}

export const MIXED_PROVENANCE_NOTE =
  'A backtest may remember the outcome and an import may have been written after it, so the gap need not be skill.';

/** What makes the comparison less than fair. */
export function warningsOn(comparison: Comparison): string[] {
  const { first, second, mixedProvenance, contextsDiffered, rounds } = comparison;
  const [a, b] = [first, second].map(({ label, provenance }) => `${label} is ${provenance}`);
  return [
    lossOf(comparison.settings.filter.shape).caveat ?? (false as const),
    mixedProvenance && `Not like for like: ${a} and ${b}. ${MIXED_PROVENANCE_NOTE}`,
    contextsDiffered > 0 &&
      `They were shown different contexts in ${formatCount(contextsDiffered)} of ${countOf(rounds, 'shared round')}.`,
    ...[first, second].flatMap(({ label, flags }) => countsInWords(FLAGS, flags).map((line) => `${label}: ${line}.`)),
  ].filter((warning) => warning !== false);
}

/** What the comparison covers. */
export function notesOn(comparison: Comparison): string[] {
  const { first, second, unshared, contextsDiffered, contextsUnknown, rounds } = comparison;
  const hasMarket = first.signer === null || second.signer === null;
  const why = hasMarket ? 'with no fresh price' : 'that the other did not answer';
  return [
    ...sideNames(comparison).map((name, side) => {
      const count = unshared[side] ?? 0;
      return count > 0 && `Not compared: ${countOf(count, 'round')} of ${name} ${why}.`;
    }),
    contextsUnknown > 0 && `In ${countOf(contextsUnknown, 'round')}, what they were shown is not on record.`,
    !hasMarket && rounds > 0 && contextsDiffered + contextsUnknown === 0 && 'They had the same context in every round.',
  ].filter((note) => note !== false);
}
