import type { ScoreSettings } from '../contract/scores.ts';
import { filterInWords } from './bundle-words.ts';

/** How scores were made, for whatever shows or saves them away from the filter bar. */
export function settingsInWords(settings: ScoreSettings): string {
  const rules = [
    `${settings.baseline} baseline`,
    `minimum lead ${settings.minLeadHours} h`,
    settings.common && 'only rounds that all answered',
    settings.afterScheduledClose && 'only events past their scheduled close',
    filterInWords(settings.filter),
  ];
  return rules.filter(Boolean).join('; ');
}
