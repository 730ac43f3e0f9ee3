import { backEndId, type ResearchSetup } from '../../../shared/contract/research.ts';
import { describeBackEnd, storeKey } from '../../forecasting/research/back-ends/index.ts';
import { addSource, dropSource } from '../../forecasting/research/edit.ts';
import { gatherSources } from '../../forecasting/research/gather.ts';
import { listSources } from '../../forecasting/research/list.ts';
import { probeBackEnd } from '../../forecasting/research/probe.ts';
import { configureResearch, readResearchSettings } from '../../forecasting/research/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { procedure, streamProgress } from '../procedure.ts';

const api = procedure.research;

function setupOf(deps: Dependencies): ResearchSetup {
  return {
    settings: readResearchSettings(deps.ledger.db),
    backEnds: backEndId.options.map((id) => describeBackEnd(deps, id)),
    keyStorage: deps.keys.storage,
  };
}

export const research = {
  setup: api.setup.handler(({ context }) => setupOf(context.deps)),
  configure: api.configure.handler(async ({ context, input }) => {
    await configureResearch(context.deps, input);
    return setupOf(context.deps);
  }),
  setKey: api.setKey.handler(({ context, input }) => {
    storeKey(context.deps, input.id, input.key);
    return setupOf(context.deps);
  }),
  test: api.test.handler(({ context, input, signal }) => probeBackEnd(context.deps, input.id, signal)),
  gather: api.gather.handler(({ context, input, signal }) =>
    streamProgress((report) => gatherSources(context.deps, { ...input, report, signal })),
  ),
  sources: api.sources.handler(({ context, input }) => listSources(context.deps, input.event, input.round)),
  add: api.add.handler(({ context, input }) => addSource(context.deps, input)),
  drop: api.drop.handler(({ context, input }) => dropSource(context.deps, input.context, input.position)),
};
