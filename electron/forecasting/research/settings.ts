import { type ResearchSettings, researchSettings } from '../../../shared/contract/research.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { getActiveModel } from '../forecasters/configured.ts';

const SETTING: Setting<ResearchSettings> = {
  name: 'research',
  schema: researchSettings,
  initial: { backEnds: ['gdelt'], feeds: [], model: null, maxSources: 10, lookBackDays: 30, englishOnly: true },
};

export function readResearchSettings(db: Reader): ResearchSettings {
  return readSetting(db, SETTING);
}

export async function configureResearch({ ledger }: Dependencies, change: Partial<ResearchSettings>): Promise<void> {
  if (change.model && getActiveModel(ledger, change.model).settings.provider === 'prophet-agent') {
    throw new UserError(`"${change.model}" is an agent, which only forecasts. Choose a model.`);
  }
  const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
  await ledger.write((tx) => {
    const next = { ...readResearchSettings(tx), ...given };
    writeSetting(tx, SETTING, { ...next, backEnds: [...new Set(next.backEnds)], feeds: [...new Set(next.feeds)] });
  });
}
