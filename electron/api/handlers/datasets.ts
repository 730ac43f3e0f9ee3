import { downloadDataset } from '../../questions/imports/download.ts';
import { procedure } from '../procedure.ts';

export const datasets = {
  download: procedure.datasets.download.handler(({ context, input, signal }) =>
    downloadDataset(context.deps, input, signal),
  ),
};
