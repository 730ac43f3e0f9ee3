import { DAY, HOUR } from '../../../shared/model/time.ts';
import type { Member, Size } from './sizes.ts';
import type { Story } from './stories.ts';
import { seededRandom, simulateBelief, simulateEvent, type Temperament } from './world.ts';

const MARKET: Temperament = { noise: 0.7, boldness: 1 };
const BETWEEN_CLOSES = 12 * HOUR;

export interface PlayedRound {
  time: number;
  /** In whole cents, with room for a spread of a cent on each side. */
  cents: number[];
  forecasts: { member: Member; probabilities: number[] }[];
}

export interface PlayedEvent extends Story {
  id: string;
  close: number;
  rounds: PlayedRound[];
  /** Null while it is open. */
  outcomes: boolean[] | null;
}

/** Plays out every event. One seed gives the same numbers; the dates end around `now`. */
export function* playSeason(size: Size, seed: number, now: number): Generator<PlayedEvent> {
  const random = seededRandom(seed);
  const today = Math.floor(now / DAY) * DAY;
  for (let index = 0; index < size.events; index++) {
    const close = today + (index + 1 - (size.events - size.openEvents)) * BETWEEN_CLOSES;
    const story = size.tell(random, index);
    const { truths, outcomes } = simulateEvent(random, story.structure, story.labels.length, size.leads.length);
    const rounds = truths.flatMap((truth, position) => {
      const time = close - (size.leads[position] ?? 0);
      if (time > today) return [];
      const believe = (temperament: Temperament): number[] =>
        simulateBelief(random, story.structure, truth, temperament);
      const cents = believe(MARKET).map((price) => Math.min(98, Math.max(2, Math.round(price * 100))));
      return { time, cents, forecasts: size.cast.map((member) => ({ member, probabilities: believe(member) })) };
    });
    yield { ...story, id: `SIM-${index + 1}`, close, rounds, outcomes: close > today ? null : outcomes };
  }
}
