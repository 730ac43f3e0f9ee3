import type { Evidence, Obstacle } from '../contract/verdicts.ts';
import { countOf, formatCount, formatInterval, formatSigned } from '../model/format.ts';
import { type Interval, MIN_CLUSTERS } from '../scoring/estimate.ts';
import { SAME_SCORE } from '../scoring/significance.ts';
import { type Finding, MIN_EVENTS, type Verdict } from '../scoring/verdict.ts';
import { type Counts, countsInWords, EXCLUSIONS, type Exclusion, FLAGS, type Flag, LEAKS } from '../scoring/wording.ts';

/** A verdict, with what is shown beside it. */
export interface Judged {
  verdict: Verdict;
  basis: string | null;
  evidence: Evidence;
  /** The gap's own interval, which is corrected for nothing. */
  interval: Interval | null;
  flags: Counts<Flag>;
  /** The row's own, where it is judged against the market. */
  excluded?: Counts<Exclusion>;
}

export type FindingWords = Record<'better' | 'worse', string>;

const AGAINST_MARKET: FindingWords = { better: 'Beats the market', worse: 'Trails the market' };

export const FIRST_OR_SECOND: FindingWords = { better: 'First is better', worse: 'Second is better' };

const OBSTACLES: Record<Obstacle, { short: string; why: (evidence: Evidence) => string; cure?: string }> = {
  selected: {
    short: 'part of a record',
    why: () => 'Its bundle leaves out some of its resolved forecasts, or does not say how many it had.',
    cure: 'Ask the sender for a bundle of the whole record.',
  },
  mayHaveKnown: {
    short: 'may have known the outcomes',
    why: () => 'These forecasts were made afterwards, by a forecaster that had a way to know the outcomes.',
  },
  oldPrices: {
    short: 'the prices are older',
    why: () => 'Its forecasts are later than the prices beside them, and an old price is easy to beat.',
    cure: 'Import prices from the time of each forecast.',
  },
  laterPrices: {
    short: 'may have seen later prices',
    why: () =>
      "It does not hold against the prices at the end of each forecast's day, or of the venue's bar, which it may have seen.",
    cure: 'More events will settle it. If the file has only dates, withdraw it and add the times of day.',
  },
  picked: {
    short: 'events may have been picked',
    why: () => 'It was asked about only some events: those on which the market did worse, or those that ended first.',
    cure: 'Ask it about the other events of the same data set and categories.',
  },
  corrections: {
    short: 'rests on corrections',
    why: ({ corrected }) => `It would read worse under the first outcomes of ${countOf(corrected, 'corrected event')}.`,
    cure: 'More events will settle it, once it holds with or without the corrections.',
  },
  withdrawn: {
    short: 'rests on withdrawn imports',
    why: ({ withdrawn }) =>
      `It would read worse with the ${countOf(withdrawn?.events ?? 0, 'event')} that withdrawn imports took from it.`,
    cure: 'Import those events again, or wait until it holds with or without them.',
  },
  overdue: {
    short: 'results are overdue',
    why: ({ overdue, cancelled }) =>
      `It would not stand if ${countOf(overdue + cancelled, cancelled > 0 ? 'overdue or cancelled event' : 'overdue event')} went badly.`,
    cure: 'Sync, settle or replay the overdue events, or import their outcomes.',
  },
  cancelled: {
    short: 'rests on cancellations',
    why: ({ cancelled }) => `It would not stand if ${countOf(cancelled, 'cancelled challenge')} had gone badly.`,
    cure: 'More challenges will settle it, once it holds however the cancelled ones would have gone.',
  },
  repeats: {
    short: 'rests on when it was asked',
    why: () => 'It does not hold when every round counts once, so it may come of asking again after a bad start.',
    cure: 'Ask on a fixed schedule, as an arena does.',
  },
  links: {
    short: 'rests on which events are linked',
    why: () =>
      'It does not hold without the links, with those that were undone, or if the questions that two tables share but are not compared on, or whose outcomes were corrected, had gone badly.',
    cure: 'Confirm the other suggested links and mend outcomes that conflict, or wait until it holds either way.',
  },
  unbacked: {
    short: 'its own ledger does not back it',
    why: () =>
      'The ledger that it came from gives no such verdict, or does not say that it does. Overdue or private events may have stayed behind.',
    cure: 'Ask the sender for a new bundle of the whole ledger.',
  },
  unanswered: {
    short: 'answers are missing',
    why: () =>
      'It would not stand if the events that only one side answered had gone as badly for it as its best ones went well.',
    cure: 'Run it again, which asks only what is missing.',
  },
  ownQuestions: {
    short: 'your own questions do not count',
    why: () => 'Whoever writes a question may know its answer already, and whoever resolves it chooses the winner.',
    cure: 'Compare them on events that a venue or a data feed decides.',
  },
};

export function obstacleInWords(obstacle: Obstacle): string {
  return OBSTACLES[obstacle].short;
}

const LEAK_CURES: Record<(typeof LEAKS)[number], string> = {
  cutoffUnknown: "Enter this model's cutoff, in Settings or with --cutoff. No answer is bought again.",
  cutoffLater: 'Ask about rounds after its cutoff, or ask live.',
  recalled: 'Ask about events that it does not recall, or ask live.',
  outsideAgent: 'Ask this agent live, as it can search the web, or run it as a sealed command.',
  laterSources: 'Ask with prices only, or with sources from the time of the round.',
  editedSources: "Ask with prices only, or put back the round's own sources.",
};

/** What would make a row clean that may have known the outcome. */
export function leakCuresOf(flags: Counts<Flag>): string[] {
  return LEAKS.flatMap((flag) => (flags[flag] ? LEAK_CURES[flag] : []));
}

function excludesZero(interval: Interval | null): boolean {
  return interval !== null && (interval[0] > SAME_SCORE || interval[1] < -SAME_SCORE);
}

/** Why an interval that excludes 0 stands beside "could be luck". */
function allowanceOf({ tries, test, overruled, oldPrices, ownQuestions }: Evidence): string {
  if (ownQuestions) return 'without your own questions';
  if (overruled > 0) return "on the venue's outcomes";
  if (oldPrices > 0) return 'without the old prices';
  const [triesIn, looksIn] = [tries > 1 && `${formatCount(tries)} tries`, test === 'sequential' && 'repeated looks'];
  return `allowing for ${[triesIn, looksIn].filter(Boolean).join(' and ') || 'long shots that have not come in'}`;
}

/** The verdict in a few words, and the condition or cause that must be read with them. */
export function verdictParts(
  { verdict, basis, evidence, interval }: Judged,
  words: FindingWords = AGAINST_MARKET,
): { headline: string; rider: string | null } {
  const { finding, obstacles, isExploratory, events, waiting } = evidence;
  const riders = (...all: (string | false | null)[]): string | null => all.filter(Boolean).join(', ') || null;
  const lean = finding === 'better' ? 'ahead' : 'behind';
  switch (verdict) {
    case 'better':
    case 'worse':
      return { headline: words[verdict], rider: basis };
    case 'exploratory':
      return {
        headline: 'Exploratory',
        rider: riders(
          `${lean} ${evidence.isSliced ? 'on the rows chosen at import' : 'under this filter or setting'}`,
          basis,
        ),
      };
    case 'withheld':
      return { headline: 'No verdict', rider: riders(...obstacles.map(obstacleInWords)) };
    case 'unclear':
      return {
        headline: 'Could be luck',
        rider: riders(
          excludesZero(interval) && allowanceOf(evidence),
          isExploratory && 'exploratory',
          basis?.replace(/^if /, 'even if ') ?? null,
        ),
      };
    case 'tooFew':
      return {
        headline:
          events < MIN_EVENTS ? `Under ${MIN_EVENTS} shared events` : `Under ${MIN_CLUSTERS} separate questions`,
        rider: riders(waiting > 0 && `${formatCount(waiting)} more waiting`),
      };
  }
}

/** Such as "Beats the market, if the file's times are true". */
export function verdictLine(judged: Judged, words?: FindingWords): string {
  const { headline, rider } = verdictParts(judged, words);
  const isClause = judged.verdict === 'withheld' || judged.verdict === 'exploratory';
  return rider === null ? headline : `${headline}${isClause ? ':' : ','} ${rider}`;
}

const SHOWS: Record<Finding, string> = {
  better: 'All of it is below 0, so luck is an unlikely cause.',
  worse: 'All of it is above 0, so luck is an unlikely cause.',
  unclear: 'It includes 0, so the gap could be luck.',
  tooFew: `A verdict takes ${MIN_EVENTS} events, on at least ${MIN_CLUSTERS} separate questions.`,
};

function restsOn({ events, clusters, gap, interval, finding, obstacles }: Evidence): (string | false)[] {
  if (gap === null) return ['No event counts yet.'];
  const grouped = clusters < events ? `, which ask ${countOf(clusters, 'separate question')}` : '';
  const shows = obstacles.length === 0 ? ` ${SHOWS[finding]}` : '';
  return [
    `Over ${countOf(events, 'event')}${grouped}, the gap is ${formatSigned(gap, 4)}. That is its error minus the other side's, so below 0 is better.`,
    interval ? `Its corrected 95% interval is ${formatInterval(interval, 4)}.${shows}` : SHOWS.tooFew,
  ];
}

function correctedFor({ tries, test, isWeekly = false }: Evidence): (string | false)[] {
  return [
    tries === 1
      ? 'One try: there is no other version, prompt or forecaster that could have been shown in its place.'
      : `${formatCount(tries)} tries. Every version, prompt and forecaster counts, shown or not, since one of many will look good by luck.`,
    test === 'sequential'
      ? 'Repeated looks. The record grew over time, so the interval is wide enough to be checked every day.'
      : 'One look. The sample came in one go, or was fixed beforehand, so nobody chose when to stop.',
    isWeekly &&
      'Luck that lasts. A forecaster that is off in one week is often off in the next, so a gap that drifts counts for less.',
  ];
}

function setAside({ evidence, excluded = {} }: Judged): (string | false)[] {
  const { waiting, oldPrices, overruled, corrected, overdue, cancelled, withdrawn, ownQuestions } = evidence;
  const { insideMinLead, late, failed, unpriced, wideQuote, stalePrice } = excluded;
  return [
    ...countsInWords(EXCLUSIONS, { insideMinLead, late, failed, unpriced, wideQuote, stalePrice }).map(
      (line) => `${line}.`,
    ),
    waiting > 0 &&
      `${countOf(waiting, 'event')} resolved early and will count at the expected end. Often only YES can come early.`,
    ownQuestions !== undefined && `${countOf(ownQuestions, 'question')} that a person wrote and resolved.`,
    oldPrices > 0 && `${countOf(oldPrices, 'forecast')} met a price over an hour older.`,
    overruled > 0 &&
      `On ${countOf(overruled, 'event')}, the owner's outcome is not the venue's or the feed's, which is used.`,
    corrected > 0 && `${countOf(corrected, 'event')} had an outcome corrected by a file or by hand.`,
    withdrawn !== undefined &&
      `${countOf(withdrawn.imports, 'import')} of its forecasts or events ${withdrawn.imports === 1 ? 'was' : 'were'} withdrawn.`,
    overdue > 0 &&
      `${countOf(overdue, 'event')} should have ended, with no result and no recent check, or outlasted the rest of a replay.`,
    cancelled > 0 && `The owner cancelled ${countOf(cancelled, 'challenge')} that both had answered.`,
  ];
}

function cutoffInWords({ forecaster, from, to, events }: Evidence['correctedCutoffs'][number]): string {
  const change = from === null ? `was unknown, and was later entered as ${to}` : `was corrected from ${from} to ${to}`;
  return `The cutoff of ${forecaster} ${change}. Otherwise ${countOf(events, 'event')} would not count.`;
}

const BEYOND_REACH = 1_000_000;

export function wouldSettle({ evidence, flags }: Judged): (string | false)[] {
  const { obstacles, finding, events, clusters, eventsNeeded, isExploratory, isSliced } = evidence;
  if (obstacles.length > 0) return obstacles.flatMap((one) => OBSTACLES[one].cure ?? leakCuresOf(flags));
  const more =
    eventsNeeded === null || eventsNeeded > BEYOND_REACH ? null : Number((eventsNeeded - events).toPrecision(2));
  return [
    isExploratory &&
      `${isSliced ? 'Import the whole file, with no filter,' : 'Clear the filter and settings'} for the verdict itself. Among many slices, one will look good by luck.`,
    finding === 'tooFew' &&
      events < MIN_EVENTS &&
      // More events of the same few clusters would not do.
      clusters >= Math.min(events, MIN_CLUSTERS) &&
      `At least ${countOf(MIN_EVENTS - events, 'more event')}. A small gap takes hundreds.`,
    finding === 'unclear' &&
      (more === null
        ? 'The gap is too near 0 for any likely number of events to show it.'
        : `About ${countOf(more, 'more event')}, if the true gap is the one seen so far.`),
  ];
}

/** A verdict's reasons under their headings, for someone who has not read the manual. */
export function reasonsOf(judged: Judged): { title: string; lines: string[] }[] {
  const { evidence, basis, flags } = judged;
  const leaks = countsInWords(FLAGS, Object.fromEntries(LEAKS.map((flag) => [flag, flags[flag]])));
  const whyNot = (one: Obstacle): string[] => [
    OBSTACLES[one].why(evidence),
    ...(one === 'mayHaveKnown' ? leaks.map((line) => `${line}.`) : []),
  ];
  const sections: [string, (string | false)[]][] = [
    ['Why there is no verdict', evidence.obstacles.flatMap(whyNot)],
    [
      'The evidence',
      [...restsOn(evidence), basis !== null && evidence.obstacles.length === 0 && `All of this holds only ${basis}.`],
    ],
    ['Corrected for', correctedFor(evidence)],
    ['Set aside or in doubt', [...setAside(judged), ...evidence.correctedCutoffs.map(cutoffInWords)]],
    ['What would settle it', wouldSettle(judged)],
  ];
  return sections
    .map(([title, lines]) => ({ title, lines: lines.filter((line) => line !== false) }))
    .filter(({ lines }) => lines.length > 0);
}
