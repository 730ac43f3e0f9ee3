import type { EnsembleMethod } from '../model/derivation.ts';
import { quantile } from './estimate.ts';
import { meanOf } from './mean.ts';

/** Certainty has no log-odds, so a probability is held this far from 0 and 1. */
const EDGE = 0.001;

export function logit(probability: number): number {
  return Math.log(probability / (1 - probability));
}

export function logOdds(probability: number): number {
  return logit(Math.min(1 - EDGE, Math.max(EDGE, probability)));
}

export function fromLogOdds(value: number): number {
  return 1 / (1 + Math.exp(-value));
}

/** One probability from several. 0.1, 0.2 and 0.9 give 0.4 (`mean`), 0.2 (`median`) or 0.386 (`log-odds`). */
export function combine(method: EnsembleMethod, probabilities: number[]): number {
  switch (method) {
    case 'mean':
      return meanOf(probabilities);
    case 'median':
      return quantile(Float64Array.from(probabilities), 0.5);
    case 'log-odds':
      return fromLogOdds(meanOf(probabilities.map(logOdds)));
  }
}
