import { storedText } from './common.ts';

/** The hosted providers' and data feeds' own. To name one says nothing of the owner's machines. */
const WELL_KNOWN = new Set([
  'reckoner://local',
  'reckoner://command',
  'https://api.openai.com/v1',
  'https://api.anthropic.com/v1',
  'https://generativelanguage.googleapis.com/v1beta',
  'https://openrouter.ai/api/v1',
  'https://api.exchange.coinbase.com',
  'https://query2.finance.yahoo.com',
  'https://api.stlouisfed.org/fred',
  'https://api.bls.gov/publicAPI/v2',
]);

export function isWellKnown(address: string): boolean {
  return WELL_KNOWN.has(address);
}

/** A server that runs a model from a file often calls it by the file's path. */
export function isPlainModelId(id: string): boolean {
  return !/^([/~]|\.\.?\/|[a-z]:\/)|\\|:\/\//i.test(id);
}

/** Stored texts that stay inside their entries when they give nothing away. */
export const serverAddress = storedText.describe('Kept outside its entry, unless it is well known');
export const modelId = storedText.describe('Kept outside its entry if it is a path');
