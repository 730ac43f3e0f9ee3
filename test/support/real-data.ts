import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const DIRECTORY = process.env.RECKONER_TEST_DATA ?? resolve(import.meta.dirname, '../../../shared/data');

/** Public data sets and recorded responses are not part of the project. Tests that read them skip without them. */
export const hasRealData = existsSync(DIRECTORY);

export function realData(path: string) {
  return join(DIRECTORY, path);
}
