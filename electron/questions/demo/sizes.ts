import type { DemoSize } from '../../../shared/contract/workspace.ts';
import { DAY, HOUR } from '../../../shared/model/time.ts';
import { type Story, tellStory } from './stories.ts';
import type { Random, Temperament } from './world.ts';

export interface Member extends Temperament {
  name: string;
  /** How its rationales describe it. With none, it writes no rationale and is shown no sources. */
  manner?: string;
}

/** The shape of a simulated workspace. */
export interface Size {
  events: number;
  openEvents: number;
  /** For each round, how long before the close it falls. */
  leads: number[];
  cast: Member[];
  tell: (random: Random, index: number) => Story;
}

const PAPER = { events: 1367, markets: 72_136, forecasters: 23 };

/** Events come in pairs, one small and one large, so that sizes vary and still add up to the paper's count of markets. */
function paperStory(random: Random, index: number): Story {
  const upTo = (events: number): number => Math.round((events * PAPER.markets) / PAPER.events);
  const isPaired = index < PAPER.events - (PAPER.events % 2);
  const shift = isPaired ? (Math.floor(index / 2) % 51) * (index % 2 === 0 ? -1 : 1) : 0;
  const markets = upTo(index + 1) - upTo(index) + shift;
  return {
    ...tellStory(random, index + 1),
    labels: Array.from({ length: markets }, (_, market) => `Option ${market + 1}`),
  };
}

export const SIZES: Record<DemoSize, Size> = {
  tour: {
    events: 320,
    openEvents: 12,
    leads: [8 * DAY, 4 * DAY, 2 * DAY, 12 * HOUR],
    tell: (random, index) => tellStory(random, 1 + Math.floor(index / 14)),
    cast: [
      { name: 'Sim Sharp', noise: 0.12, boldness: 1, manner: 'It sees the true probability almost exactly.' },
      { name: 'Sim Steady', noise: 0.7, boldness: 1, manner: 'It is as noisy as the market.' },
      { name: 'Sim Bold', noise: 0.35, boldness: 2, manner: 'It is overconfident by design.' },
      { name: 'Sim Timid', noise: 0.25, boldness: 0.4, manner: 'It is underconfident by design.' },
      { name: 'Sim Noisy', noise: 1.4, boldness: 1, manner: 'It is unbiased, and often far off.' },
    ],
  },
  paper: {
    events: PAPER.events,
    openEvents: 0,
    leads: [4 * DAY, 2 * DAY, 12 * HOUR],
    tell: paperStory,
    cast: Array.from({ length: PAPER.forecasters }, (_, index) => ({
      name: `Sim ${String(index + 1).padStart(2, '0')}`,
      noise: 0.1 + index * 0.06,
      boldness: 1,
    })),
  },
};
