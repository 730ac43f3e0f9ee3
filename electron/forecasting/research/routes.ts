import { backEndId, type ResearchSettings, type ResearchSetup } from '../../../shared/contract/research.ts';
import { writeSetting } from '../../ledger/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Routes } from '../../platform/routes.ts';
import { getPromptedModel } from '../forecasters/configured.ts';
import { probeBackEnd } from '../tools/search/search.ts';
import { describeBackEnd, readResearchSettings, RESEARCH_SETTINGS, storeSearchKey } from '../tools/search/settings.ts';
import { gatherSources } from './gather.ts';
import { addSource, dropSource, listSources } from './sources.ts';

async function configure(deps: Dependencies, change: Partial<ResearchSettings>): Promise<ResearchSetup> {
  const { ledger } = deps;
  if (change.model) getPromptedModel(ledger, change.model);
  const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
  await ledger.write((tx) => {
    const next = { ...readResearchSettings(tx), ...given };
    const [backEnds, feeds] = [[...new Set(next.backEnds)], [...new Set(next.feeds)]];
    writeSetting(tx, RESEARCH_SETTINGS, { ...next, backEnds, feeds });
  });
  return setupOf(deps);
}

function setupOf(deps: Dependencies): ResearchSetup {
  return {
    settings: readResearchSettings(deps.ledger.db),
    backEnds: backEndId.options.map((id) => describeBackEnd(deps, id)),
    keyStorage: deps.keys.storage,
  };
}

export const research: Routes<'research'> = {
  setup: ({ deps }) => setupOf(deps),
  configure: ({ deps, input }) => configure(deps, input),
  setKey: ({ deps, input }) => {
    storeSearchKey(deps, input.id, input.key);
    return setupOf(deps);
  },
  test: ({ deps, input, signal }) => probeBackEnd(deps, input.id, signal),
  gather: ({ deps, input, signal, report }) => gatherSources(deps, { ...input, report, signal }),
  sources: ({ deps, input }) => listSources(deps, input.event, input.round),
  add: ({ deps, input }) => addSource(deps, input),
  drop: ({ deps, input }) => dropSource(deps, input.context, input.position),
};
