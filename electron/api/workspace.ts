import { UserError } from '../../shared/model/errors.ts';
import { blindMode } from '../ledger/seen.ts';
import { writeSetting } from '../ledger/settings.ts';
import { heavy, type Routes } from '../platform/routes.ts';
import { describeWorkspace } from '../platform/workspace/describe.ts';
import { requireWorkspace } from '../platform/workspace/open.ts';
import { readRevision, watchRevision } from './changes.ts';

export const workspace: Routes<'workspace'> = {
  info: ({ deps }) => describeWorkspace(deps),
  revision: ({ deps }) => readRevision(deps),
  changes: ({ host, signal }) => watchRevision(host, signal),
  setBlindMode: ({ deps, input }) => deps.ledger.write((tx) => writeSetting(tx, blindMode, input.on)),
  verify: heavy(async () => (await import('../scoring/table/verify.ts')).verifyWorkspace),
  rebuild: heavy(async () => (await import('../scoring/table/verify.ts')).rebuildWorkspace),
  simulate: heavy(async () => (await import('../questions/demo/fill.ts')).fillDemo),
  open: async ({ host, input }) => {
    if (!host.open) throw new UserError('This process serves one workspace only.');
    if ('directory' in input && input.mustExist) requireWorkspace(input.directory);
    await host.open(input);
  },
};
