import { hash } from 'node:crypto';
import { PROOF_PATHS } from '../../../shared/proofs/tiles.ts';
import type { Named } from '../../ledger/queries/names.ts';

/** From the site's root. Every page but the first three is one folder down. */
export const PATHS = {
  home: 'index.html',
  method: 'method.html',
  check: PROOF_PATHS.page,
  open: 'questions/open.html',
  closed: 'questions/closed.html',
  resolved: 'questions/resolved.html',
  forecasters: 'forecasters/index.html',
  leaderboard: 'scores/leaderboard.html',
  calibration: 'scores/calibration.html',
  style: 'style.css',
  feed: 'feed.xml',
  scores: 'scores.json',
  bundle: 'record.reckoner',
} as const;

/** The way to the root from a page that is one folder down. */
export const UP = '../';

const LONGEST_SLUG = 40;

/** The slug is only for the eye. The hash tells apart what differs in case, in script or past the slug's end. */
function fileName(readable: string, identity: string): string {
  const words = readable.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const slug = words.join('-').slice(0, LONGEST_SLUG).replace(/-$/, '');
  return `${slug && `${slug}-`}${hash('sha256', identity).slice(0, 16)}.html`;
}

/** It rests on the key alone, so an amended title moves nothing. A data set's key begins with its signer. */
export function eventPath(key: string): string {
  return `events/${fileName(key.replace(/^[0-9a-f]{64}\//, '').replace(/^(own|challenge):[0-9a-f]+$/, '$1'), key)}`;
}

/** All of a forecaster's versions and prompts share it, and a namesake's arrival does not move it. */
export function forecasterPath({ signer, type, name }: Pick<Named, 'signer' | 'type' | 'name'>): string {
  return `forecasters/${fileName(name, JSON.stringify([signer, type, name]))}`;
}
