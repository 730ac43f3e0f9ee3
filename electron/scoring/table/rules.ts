import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { HUB_CLUSTER, isOwnQuestion } from '../../../shared/model/event-key.ts';
import { isCrowd } from '../../../shared/model/forecaster.ts';
import { type Flag, LEAKS } from '../../../shared/scoring/wording.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import { flagBits } from './columns.ts';
import { ANY_ASKS, DEFAULT_PRICING, expectedEndOf, type Pricing } from './load.ts';
import type { ScoredEvent } from './table.ts';

/** Score settings, which name scoring version 1 only to check what a format 1 bundle states. */
export type Settings = ScoreSettings & { scoringVersion?: number };

/** All in which the settings and the scoring version change what counts, and for how much. */
export interface Rules {
  pricing: Pricing;
  /** What a derived forecaster's fit learns from, whatever the settings. */
  fitPricing: Pricing;
  /** Those that set a forecast apart from clean ones, and those that are told at all. */
  leaks: number;
  flags: number;
  /** `common` is worked out within each provenance. */
  sharesByProvenance: boolean;
  /** A revision on stale prices does not take the place of a forecast that met fresh ones. */
  keepsFresh: boolean;
  isTimed(variant: VariantRow | null, event: ScoredEvent): boolean;
  /** All of its forecasts in a round count, and equally. */
  isCrowd(variant: VariantRow | null): boolean;
  waits(event: ScoredEvent, today: number): boolean;
}

const CHOOSE_THEIR_TIMES: (VariantRow['type'] | undefined)[] = ['person', 'agent', 'imported'];
const SINCE_VERSION_2: Flag[] = ['allMarket', 'editedSources', 'oldPrice', 'filePrice'];

export const FIRST_RULES: Rules = {
  pricing: ANY_ASKS,
  fitPricing: ANY_ASKS,
  leaks: 0,
  flags: ~flagBits(SINCE_VERSION_2),
  sharesByProvenance: false,
  keepsFresh: false,
  isTimed: () => false,
  isCrowd: () => false,
  waits: () => false,
};

/** ForecastBench and forecast hubs set their own rounds, and a challenge takes the last answer before its deadline. */
function leavesTimesOpen({ row }: ScoredEvent): boolean {
  return !row.sealed && !row.key.startsWith('forecastbench:') && !row.cluster?.startsWith(HUB_CLUSTER);
}

export function rulesOf({ scoringVersion, maxSpread, weights }: Settings): Rules {
  if (scoringVersion === 1) return FIRST_RULES;
  return {
    pricing: { maxSpread, takesCertainties: true },
    fitPricing: DEFAULT_PRICING,
    leaks: flagBits(LEAKS),
    flags: ~0,
    sharesByProvenance: true,
    keepsFresh: weights === 'time',
    isTimed: (variant, event) =>
      weights === 'time' && CHOOSE_THEIR_TIMES.includes(variant?.type) && !isCrowd(variant) && leavesTimesOpen(event),
    isCrowd,
    waits: ({ row }, today) => !row.sealed && !isOwnQuestion(row.key) && (expectedEndOf(row) ?? 0) > today,
  };
}
