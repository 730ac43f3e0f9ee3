import { oc } from '@orpc/contract';
import { z } from 'zod';

export const publicDataset = z.enum(['prophet-arena-subset']);
export type PublicDataset = z.infer<typeof publicDataset>;

export const datasets = {
  /** Fetches a public data set from its publisher into the workspace's folder, ready to preview. It records nothing. */
  download: oc.input(z.object({ dataset: publicDataset })).output(z.object({ path: z.string() })),
};
