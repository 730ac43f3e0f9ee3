import type { ScoreFilter } from '../../../../shared/contract/scores.ts';
import { countOf } from '../../../../shared/model/format.ts';

// The app's words as format 1's report spelt them. The app's own may change; these may not.

type Reasons = Record<string, [unit: string, why: string]>;

export const EXCLUSIONS: Reasons = {
  unresolved: ['event', 'not yet resolved in every market'],
  disputed: ['event', 'disputed: merged resolutions differ, and none has been chosen'],
  beforeScheduledClose: ['event', 'resolved early, with the scheduled close still ahead of the ledger'],
  unknownHorizon: ['round', 'of unknown lead, and so in no horizon'],
  insideMinLead: ['round', 'too near the close, inside the minimum lead'],
  late: ['forecast', 'made after the deadline'],
  superseded: ['forecast', 'passed over for another answer in the same round'],
  failed: ['forecast', 'asked for, but the call failed'],
  notCommon: ['round', 'not answered by every forecaster'],
  memberMissing: ['round', 'not answered by every member of an ensemble'],
  tooEarlyToFit: ['round', 'not adjusted, as under 30 events had resolved to fit on'],
  untimed: ['round', 'not adjusted, as the time of the forecast is unknown'],
  void: ['market', 'void or settled in part'],
  alreadyFinal: ['probability', 'given after that market was decided'],
  unanswered: ['probability', 'not given by the forecaster'],
  unpriced: ['market quote', 'with no price: out of the baseline, returns and gaps only'],
  stalePrice: ['forecast', 'made on quotes over an hour old: out of returns and gaps only'],
};

export const FLAGS: Reasons = {
  unknownLead: ['forecast', 'of unknown lead, so the minimum lead could not be applied'],
  unknownSchedule: ['event', 'with no scheduled close, so an early resolution could not be told'],
  drifted: ['forecast', 'made under an earlier version of the rule'],
  cutoffUnknown: ['forecast', 'from a model of unknown cutoff, which may remember the outcome'],
  cutoffLater: ['forecast', "on a context older than the model's cutoff, so it may remember the outcome"],
  hindsight: ['forecast', 'derived by a rule that was chosen after the outcome was known'],
  recalled: ['forecast', 'on an event whose outcome the model recalled rightly when asked'],
  outsideAgent: ['forecast', 'from an outside agent, which may have looked the outcome up'],
  undatedSources: ['forecast', 'shown undated sources, which may be later than the context'],
  laterSources: ['forecast', 'shown sources dated or found after the context'],
};

export const VERDICTS: Record<string, string> = {
  better: 'Beats the market',
  worse: 'Trails the market',
  unclear: 'Could be luck',
  tooFew: 'Under 30 shared events',
};

export const PROVENANCES: Record<string, string> = {
  live: 'recorded before the close',
  backtest: 'answered afterwards',
  imported: "its time is a file's word",
  simulated: 'made up by a simulator',
  none: 'the market on rounds that nobody answered',
};

export const WITHHOLDINGS: Record<string, string> = {
  sources: 'article text',
  replies: 'raw requests and replies',
  notes: 'private notes',
};

export function countsInWords(reasons: Reasons, counts: Record<string, number>): string[] {
  return Object.entries(reasons).flatMap(([name, [unit, why]]) =>
    counts[name] ? `${countOf(counts[name], unit, `${unit.replace(/y$/, 'ie')}s`)} ${why}` : [],
  );
}

export function filterInWords(filter: ScoreFilter): string {
  return Object.entries(filter)
    .flatMap(([name, only]) => (only?.length ? `${name}: ${[only].flat().join(', ')}` : []))
    .join('; ');
}
