import { forgetRoot, listRoots, suppliedRoots, trustRoots } from '../../sharing/checkpoints/roots.ts';
import { listCheckpoints, takeCheckpoint } from '../../sharing/checkpoints/take.ts';
import { procedure } from '../procedure.ts';
import { ownWorkspace } from './bundles.ts';

const api = procedure.checkpoints;

export const checkpoints = {
  list: api.list.handler(({ context, input }) => listCheckpoints(context.deps.ledger, input.limit)),
  take: api.take.handler(({ context, input, signal }) => takeCheckpoint(context.deps, { ...input, signal })),
  roots: api.roots.handler(({ context }) => listRoots(context.deps.ledger.db)),
  trustRoots: api.trustRoots.handler(({ context, input }) => trustRoots(context.deps.ledger, input.pem)),
  forgetRoot: api.forgetRoot.handler(({ context, input }) => forgetRoot(context.deps.ledger, input.fingerprint)),
  evidence: api.evidence.handler(({ context: { host, deps }, input: { event } }) => {
    // Whom to trust is the reader's choice, also while someone else's bundle is shown.
    return host.runTask(deps, 'timeEvidence', { event, roots: suppliedRoots(ownWorkspace(host).ledger.db) });
  }),
};

export const reports = {
  write: procedure.reports.write.handler(({ context: { host, deps }, input }) => host.runTask(deps, 'report', input)),
};
