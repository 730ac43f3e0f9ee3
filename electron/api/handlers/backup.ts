import { procedure, streamProgress } from '../procedure.ts';

export const backup = {
  make: procedure.backup.make.handler(({ context: { host, deps }, input, signal }) =>
    streamProgress((report) => host.runTask(deps, 'backUp', input, { report, signal })),
  ),
};
