import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { PublicDataset } from '../../shared/contract/datasets.ts';
import { OUTSIDE_SERVICES } from '../../shared/contract/services.ts';
import { MINUTE } from '../../shared/time.ts';
import type { Dependencies } from '../dependencies.ts';
import { baseUrlOf } from '../net/base-url.ts';
import { requestUrl } from '../net/request.ts';

const PATHS: Record<PublicDataset, string> = {
  'prophet-arena-subset': '/datasets/prophetarena/Prophet-Arena-Subset-100/resolve/main/subset_data_100.csv',
};

export async function downloadDataset(
  deps: Dependencies,
  dataset: PublicDataset,
  signal?: AbortSignal,
): Promise<{ path: string }> {
  const address = baseUrlOf(deps, 'huggingface') + PATHS[dataset];
  const { bytes } = await requestUrl(deps, OUTSIDE_SERVICES.huggingface, address, { signal, timeoutMs: 2 * MINUTE });
  const path = join(deps.ledger.directory, 'downloads', basename(PATHS[dataset]));
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, bytes);
  return { path };
}
