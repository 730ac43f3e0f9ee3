import type { Entry, Kind } from '../../../shared/model/entry.ts';
import { projectAssessment } from './assessments.ts';
import { projectVersion } from './events.ts';
import { projectAttempt, projectForecaster, projectPrompt } from './forecasters.ts';
import { projectForecast } from './forecasts.ts';
import { checkOrigin, projectReceipt } from './receipts.ts';
import { projectDecision, projectResolution } from './resolutions.ts';
import { projectContext, projectRound } from './rounds.ts';
import type { Target } from './target.ts';

export const PROJECTION_TABLES = [
  'origins',
  'withheld',
  'rulings',
  'events',
  'versions',
  'rounds',
  'round_entries',
  'contexts',
  'forecasters',
  'prompts',
  'variants',
  'attempts',
  'forecasts',
  'assessments',
  'resolutions',
] as const;

/** A kind with no projector is only ever read from the entries. */
const projectors: { [K in Kind]?: (target: Target, entry: Entry<K>) => void } = {
  question: projectVersion,
  amendment: projectVersion,
  round: projectRound,
  context: projectContext,
  forecaster: projectForecaster,
  prompt: projectPrompt,
  attempt: projectAttempt,
  forecast: projectForecast,
  assessment: projectAssessment,
  resolution: projectResolution,
  decision: projectDecision,
  receipt: projectReceipt,
};

/** Depends on nothing but the entries so far, so a replay gives the same rows. */
export function project<K extends Kind>(target: Target, entry: Entry<K>): void {
  checkOrigin(target, entry);
  projectors[entry.kind]?.(target, entry);
  target.memo.after(entry);
}
