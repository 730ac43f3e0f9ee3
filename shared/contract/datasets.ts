import { z } from 'zod';
import { DAY, toInstant } from '../model/time.ts';
import { safe } from './route.ts';

export const publicDataset = z.enum(['prophet-arena-subset', 'forecastbench']);
export type PublicDataset = z.infer<typeof publicDataset>;

export const PUBLIC_DATASETS: Record<PublicDataset, Record<'name' | 'about' | 'publisher' | 'licence', string>> = {
  'prophet-arena-subset': {
    name: 'Prophet Arena subset',
    about: '100 settled Kalshi events with prices, news and outcomes.',
    publisher: 'Prophet Arena, on Hugging Face',
    licence: 'MIT',
  },
  forecastbench: {
    name: 'ForecastBench round',
    about: '500 questions on markets and data series, with their outcomes so far.',
    publisher: 'Forecasting Research Institute, on GitHub',
    licence: 'CC BY-SA 4.0',
  },
};

const FIRST_REGULAR_ROUND = Date.UTC(2025, 9, 26);
const BETWEEN_ROUNDS = 14 * DAY;

/** The due dates of ForecastBench's fortnightly rounds, newest first. Earlier rounds were irregular. */
export function forecastBenchRounds(now: number): string[] {
  const length = Math.max(0, Math.floor((now - FIRST_REGULAR_ROUND) / BETWEEN_ROUNDS)) + 1;
  return Array.from({ length }, (_, index) =>
    toInstant(FIRST_REGULAR_ROUND + index * BETWEEN_ROUNDS).slice(0, 10),
  ).reverse();
}

const downloadRequest = z.object({
  dataset: publicDataset,
  round: z.iso.date().optional().describe('The due date of a ForecastBench round'),
});
export type DownloadRequest = z.infer<typeof downloadRequest>;

const downloaded = z.object({
  paths: z.array(z.string()).describe('In the order to import them'),
  note: z.string().nullable().describe('What the publisher does not have yet'),
});
export type Downloaded = z.infer<typeof downloaded>;

export const datasets = {
  /** Fetches a public data set from its publisher into the workspace's folder, ready to preview. It records nothing. */
  download: safe.input(downloadRequest).output(downloaded),
};
