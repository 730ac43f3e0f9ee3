import type { ResearchSettings } from '../../../shared/contract/research.ts';
import { writeSetting } from '../../ledger/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { getPromptedModel } from '../forecasters/configured.ts';
import { readResearchSettings, RESEARCH_SETTINGS } from '../tools/search/settings.ts';

export async function configureResearch({ ledger }: Dependencies, change: Partial<ResearchSettings>): Promise<void> {
  if (change.model) getPromptedModel(ledger, change.model);
  const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
  await ledger.write((tx) => {
    const next = { ...readResearchSettings(tx), ...given };
    writeSetting(tx, RESEARCH_SETTINGS, {
      ...next,
      backEnds: [...new Set(next.backEnds)],
      feeds: [...new Set(next.feeds)],
    });
  });
}
