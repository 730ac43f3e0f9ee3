import { type Draft, draft } from '../ledger/entries.ts';
import type { Temperament } from './world.ts';

/** A simulated forecaster. It has no server and no key, so nothing can ask it. */
export interface Member extends Temperament {
  name: string;
  entry: Draft<'forecaster'>;
  /** How its rationales describe it. With none, it writes no rationale and is shown no sources. */
  manner: string;
}

export function memberOf(name: string, noise: number, boldness: number, manner: string = ''): Member {
  return { name, noise, boldness, manner, entry: draft('forecaster', { name, type: 'simulated' }) };
}

/** They answer every market and challenge of the tour. */
export const REGULARS = [
  memberOf('Sim Sharp', 0.12, 1, 'It sees the truth almost exactly.'),
  memberOf('Sim Bold', 0.5, 2.5, 'It is overconfident by design.'),
  memberOf('Sim Timid', 0.5, 0.4, 'It is underconfident by design.'),
  memberOf('Sim Noisy', 2.2, 1, 'It is unbiased, and often far off.'),
];

export const PLACEBO = memberOf(
  'Sim Placebo',
  0.25,
  1,
  'It knows nothing: it copies the price and adds noise. Of several such, it was the luckiest.',
);
export const MODEL = memberOf('Sim Model', 3, 1, 'It answers in one call, with no research, and is often far off.');
export const AGENT = memberOf('Sim Agent', 0.25, 1, 'It searches and reads, and its error shrinks with each step.');
