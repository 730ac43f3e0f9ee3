import { procedure, streamProgress } from '../procedure.ts';

const api = procedure.imports;

export const imports = {
  preview: api.preview.handler(({ context: { host, deps }, input, signal }) =>
    streamProgress((report) => host.runTask(deps, 'previewImport', input, { report, signal })),
  ),
  run: api.run.handler(({ context: { host, deps }, input, signal }) =>
    streamProgress((report) => host.runTask(deps, 'import', input, { report, signal })),
  ),
};
