import { backEndId, type ResearchSetup } from '../../../shared/contract/research.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Routes } from '../../platform/routes.ts';
import { describeBackEnd, storeSearchKey } from '../tools/search/back-ends/index.ts';
import { probeBackEnd } from '../tools/search/probe.ts';
import { readResearchSettings } from '../tools/search/settings.ts';
import { addSource, dropSource } from './edit.ts';
import { gatherSources } from './gather.ts';
import { listSources } from './list.ts';
import { configureResearch } from './settings.ts';

function setupOf(deps: Dependencies): ResearchSetup {
  return {
    settings: readResearchSettings(deps.ledger.db),
    backEnds: backEndId.options.map((id) => describeBackEnd(deps, id)),
    keyStorage: deps.keys.storage,
  };
}

export const research: Routes<'research'> = {
  setup: ({ deps }) => setupOf(deps),
  configure: async ({ deps, input }) => {
    await configureResearch(deps, input);
    return setupOf(deps);
  },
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
