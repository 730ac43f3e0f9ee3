import { UserError } from '../../../shared/model/errors.ts';
import { blindMode } from '../../ledger/seen.ts';
import { writeSetting } from '../../ledger/settings.ts';
import { describeWorkspace } from '../../platform/workspace/describe.ts';
import { requireWorkspace } from '../../platform/workspace/open.ts';
import { procedure, streamProgress } from '../procedure.ts';

const api = procedure.workspace;

export const workspace = {
  info: api.info.handler(({ context }) => describeWorkspace(context.deps)),
  revision: api.revision.handler(({ context: { deps } }) => ({
    // A backup has the key of its original, and a folder may be emptied and used again.
    workspace: `${deps.ledger.author} ${deps.ledger.directory}`,
    revision: deps.ledger.revision(),
  })),
  setBlindMode: api.setBlindMode.handler(({ context, input }) =>
    context.deps.ledger.write((tx) => writeSetting(tx, blindMode, input.on)),
  ),
  verify: api.verify.handler(({ context: { host, deps }, signal }) =>
    streamProgress((report) => host.runTask(deps, 'verify', null, { report, signal })),
  ),
  rebuild: api.rebuild.handler(({ context: { host, deps }, signal }) =>
    streamProgress((report) => host.runTask(deps, 'rebuild', null, { report, signal })),
  ),
  simulate: api.simulate.handler(({ context: { host, deps }, input, signal }) =>
    streamProgress((report) => host.runTask(deps, 'simulate', input, { report, signal })),
  ),
  open: api.open.handler(async ({ context: { host }, input }) => {
    if (!host.open) throw new UserError('This process serves one workspace only.');
    if ('directory' in input && input.mustExist) requireWorkspace(input.directory);
    await host.open(input);
  }),
};
