import { heavy, withSteps, type Routes } from '../../platform/routes.ts';
import { forgetRoot, listRoots, suppliedRoots, trustRoots } from './roots.ts';
import { listCheckpoints, takeCheckpoint } from './take.ts';
import { ownWorkspace } from '../../platform/host.ts';

export const checkpoints: Routes<'checkpoints'> = {
  list: ({ deps, input }) => listCheckpoints(deps.ledger, input.limit),
  take: ({ deps, input, signal }) => takeCheckpoint(deps, { ...input, signal }),
  roots: ({ deps }) => listRoots(deps.ledger.db),
  trustRoots: ({ deps, input }) => trustRoots(deps.ledger, input.pem),
  forgetRoot: ({ deps, input }) => forgetRoot(deps.ledger, input.fingerprint),
  evidence: withSteps(
    { read: heavy(async () => (await import('./evidence.ts')).readTimeEvidence) },
    ({ host, input: { event } }, { read }) =>
      // Whom to trust is the reader's choice, also while someone else's bundle is shown.
      read({ event, roots: suppliedRoots(ownWorkspace(host).ledger.db) }),
  ),
};
