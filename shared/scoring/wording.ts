import { countOf } from '../model/format.ts';
import { MIN_EVENTS } from './verdict.ts';

interface Reason {
  /** What is counted, in the singular and the plural. */
  unit: [string, string];
  why: string;
}

const EVENTS: Reason['unit'] = ['event', 'events'];
const ROUNDS: Reason['unit'] = ['round', 'rounds'];
const FORECASTS: Reason['unit'] = ['forecast', 'forecasts'];
const PROBABILITIES: Reason['unit'] = ['probability', 'probabilities'];

/** Why something is left out of the scores. */
export const EXCLUSIONS = {
  unresolved: { unit: EVENTS, why: 'not yet resolved in every market' },
  disputed: { unit: EVENTS, why: 'disputed: merged resolutions differ, and none has been chosen' },
  cancelled: { unit: EVENTS, why: 'cancelled, and so never scored' },
  beforeScheduledClose: { unit: EVENTS, why: 'resolved early, with the scheduled close still ahead of the ledger' },
  unknownHorizon: { unit: ROUNDS, why: 'of unknown lead, and so in no horizon' },
  insideMinLead: { unit: ROUNDS, why: 'too near the close, inside the minimum lead' },
  late: { unit: FORECASTS, why: 'made after the deadline' },
  superseded: { unit: FORECASTS, why: 'passed over for another answer in the same round' },
  repeated: { unit: EVENTS, why: 'joined to another event, on which it counts already' },
  failed: { unit: FORECASTS, why: 'asked for, but the call failed' },
  notCommon: { unit: ROUNDS, why: 'not answered by every forecaster' },
  memberMissing: { unit: ROUNDS, why: 'not answered by every member of an ensemble' },
  tooEarlyToFit: { unit: ROUNDS, why: `not adjusted, as under ${MIN_EVENTS} events had resolved to fit on` },
  untimed: { unit: ROUNDS, why: 'not adjusted, as the time of the forecast is unknown' },
  methodUnfit: { unit: ROUNDS, why: 'not derived, as the method has no meaning for such answers' },
  void: { unit: ['market', 'markets'], why: 'void or settled in part' },
  alreadyFinal: { unit: PROBABILITIES, why: 'given after that market was decided' },
  unanswered: { unit: PROBABILITIES, why: 'not given by the forecaster' },
  unpriced: {
    unit: ['market quote', 'market quotes'],
    why: 'with no price: out of the baseline, returns and gaps only',
  },
  wideQuote: {
    unit: ['market quote', 'market quotes'],
    why: 'too wide to be a price: out of the baseline and gaps only',
  },
  waiting: { unit: EVENTS, why: 'resolved early: out of gaps, ranks and verdicts until the expected end' },
  ownQuestion: { unit: EVENTS, why: 'written and resolved by a person: out of ranks and verdicts only' },
  conflicting: { unit: EVENTS, why: 'joined to an event with another outcome: out of comparisons across the two only' },
  stalePrice: { unit: FORECASTS, why: 'made on quotes over an hour old: out of returns and gaps only' },
} satisfies Record<string, Reason>;
export type Exclusion = keyof typeof EXCLUSIONS;

/** What a reader should know about forecasts that do count. */
export const FLAGS = {
  unknownLead: { unit: FORECASTS, why: 'of unknown lead, so the minimum lead could not be applied' },
  unknownSchedule: { unit: EVENTS, why: 'with no scheduled close, so an early resolution could not be told' },
  drifted: { unit: FORECASTS, why: 'made under an earlier version of the rule' },
  cutoffUnknown: { unit: FORECASTS, why: 'from a model of unknown cutoff, which may remember the outcome' },
  cutoffLater: { unit: FORECASTS, why: "on a context older than the model's cutoff, so it may remember the outcome" },
  hindsight: { unit: FORECASTS, why: 'derived by a rule that was chosen after the outcome was known' },
  recalled: { unit: FORECASTS, why: 'on an event whose outcome the model recalled rightly when asked' },
  outsideAgent: { unit: FORECASTS, why: 'from an outside agent, which may have looked the outcome up' },
  undatedSources: { unit: FORECASTS, why: 'shown undated sources, which may be later than the context' },
  laterSources: { unit: FORECASTS, why: 'shown sources dated or found after the context' },
  allMarket: { unit: FORECASTS, why: 'all market: the fitted blend gave its forecaster no weight' },
  editedSources: { unit: FORECASTS, why: 'shown sources that were typed in or dropped after the round' },
  oldPrice: { unit: FORECASTS, why: 'set beside a price over an hour older: in the gap, but not in the verdict' },
  filePrice: { unit: FORECASTS, why: 'made live, but beside prices that came from a file' },
} satisfies Record<string, Reason>;
export type Flag = keyof typeof FLAGS;

/** A forecast with one of these may have known the outcome. */
export const LEAKS = [
  'cutoffUnknown',
  'cutoffLater',
  'recalled',
  'outsideAgent',
  'laterSources',
  'editedSources',
] satisfies Flag[];

export type Counts<Name extends string> = Partial<Record<Name, number>>;

export function namesOf<Name extends string>(reasons: Record<Name, Reason>): Name[] {
  return Object.keys(reasons) as Name[];
}

export function describeCounts<Name extends string>(
  reasons: Record<Name, Reason>,
  counts: Counts<Name>,
): { amount: string; why: string }[] {
  return namesOf(reasons).flatMap((name) => {
    const count = counts[name];
    return count ? { amount: countOf(count, ...reasons[name].unit), why: reasons[name].why } : [];
  });
}

/** Such as "3 events not yet resolved in every market". */
export function countsInWords<Name extends string>(reasons: Record<Name, Reason>, counts: Counts<Name>): string[] {
  return describeCounts(reasons, counts).map(({ amount, why }) => `${amount} ${why}`);
}

/** The conditions on which a verdict holds, where it is not a live record's. */
export const BASES = {
  file: "if the file's times are true",
  filePrices: "if the file's prices are true",
  backtest: "if the stated cutoff and the archive's dates are true",
  replayed: "if the venue's rules and schedules read then as they do now",
  named: 'if its events were not chosen with hindsight',
  person: 'if the outcomes entered by hand are true',
  linked: 'if the linked events ask the same',
  hindsight: 'if its rule was not chosen with hindsight',
  leaks: 'if it did not know the outcomes, which it may have',
  simulated: 'in simulated data',
};

export const BRIER_CONVENTION =
  'Brier is (p − o)²: 0 is perfect, and always saying 50% gives 0.25. Other sites show twice this, or 1 minus it.';

export const INTERVAL_NOTE = 'Intervals are 95%, from errors clustered by event, and allow for skew.';

export const LONG_SHOT_NOTE = 'A few long shots make up much of this return.';
