import type { ReactElement } from 'react';
import { MIN_EVENTS } from '../../shared/scoring/verdict.ts';
import { BRIER_CONVENTION } from '../../shared/scoring/wording.ts';
import { Explain } from './Explain.tsx';

const METRICS = {
  rank: [
    '#',
    `The rank by Brier within this provenance. Under ${MIN_EVENTS} events a row is provisional and has none.`,
  ],
  events: [
    'Events',
    'Resolved events that count, over the probabilities in them. Each event weighs the same, however many markets and rounds it has.',
  ],
  brier: ['Brier', `Lower is better. ${BRIER_CONVENTION}`],
  ece: [
    'ECE',
    'Expected calibration error: the mean gap between stated probability and how often things happened, over ten bins. Lower is better. Chance alone gives about 0.10 at 100 probabilities.',
  ],
  floor: [
    'noise floor',
    'The ECE that a perfectly calibrated forecaster would get by chance, on average, with these same probabilities.',
  ],
  return: [
    'Return',
    'What $1 a market would have paid, put on the side that the forecast finds cheap, at the ask and before fees. 1.0 breaks even. A few long shots can dominate it, and its interval then runs narrow.',
  ],
  gap: [
    'Brier vs market',
    'Its Brier minus the market’s, on the same rounds and markets. Below 0 is better than the market. Where the 95% interval includes 0, the gap could be luck.',
  ],
  verdict: [
    'Verdict',
    `Whether the gap’s whole 95% interval lies on one side of 0. It takes ${MIN_EVENTS} events with a fresh price.`,
  ],
} as const;

export function Metric({ name }: { name: keyof typeof METRICS }): ReactElement {
  const [title, meaning] = METRICS[name];
  return <Explain text={meaning}>{title}</Explain>;
}
