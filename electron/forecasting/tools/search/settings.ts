import { type ResearchSettings, researchSettings } from '../../../../shared/contract/research.ts';
import { readSetting, type Setting } from '../../../ledger/settings.ts';
import type { Reader } from '../../../ledger/sql.ts';

export const RESEARCH_SETTINGS: Setting<ResearchSettings> = {
  name: 'research',
  schema: researchSettings,
  initial: { backEnds: ['gdelt'], feeds: [], model: null, maxSources: 10, lookBackDays: 30, englishOnly: true },
};

export function readResearchSettings(db: Reader): ResearchSettings {
  return readSetting(db, RESEARCH_SETTINGS);
}
