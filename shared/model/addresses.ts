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

/** This computer, or one on a private network, whether or not the ledger knows of it. */
export const PRIVATE_HOST = new RegExp(
  [
    /\blocalhost\b|\[::1\]|\/\/\[f[cde]\w\w:/,
    /(?<![\d.])(?:(?:127|10)\.\d{1,3}|192\.168|169\.254|172\.(?:1[6-9]|2\d|3[01])|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.\d{1,3}\.\d{1,3}\b/,
    /\/\/[\w.-]{1,253}\.(?:local|internal|intranet|lan|corp|home\.arpa|ts\.net)(?![\w-]|\.\w)/,
    /https?:\/\/[\w-]{1,63}(?:[/:]|$)/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** A host of one word is known only on its own network, and a password is the owner's. */
export function isPublicLink(url: string): boolean {
  const [, origin = '', host = '.'] = /^(\w+:\/\/([^/?#]*))/.exec(url.toLowerCase()) ?? [];
  return host.includes('.') && !host.includes('@') && !PRIVATE_HOST.test(origin);
}

/** A server that runs a model from a file often calls it by the file's path. */
export function isPlainModelId(id: string): boolean {
  return !/^([/~]|\.\.?\/|[a-z]:\/)|\\|:\/\//i.test(id);
}

/** Stored texts that stay inside their entries when they give nothing away. */
export const serverAddress = storedText.describe('Kept outside its entry, unless it is well known');
export const modelId = storedText.describe('Kept outside its entry if it is a path');
export const link = storedText.describe('Kept outside its entry if it leads to a private network or a file');
