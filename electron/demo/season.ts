import type { DemoSize } from '../../shared/contract/workspace.ts';
import { DAY, HOUR } from '../../shared/model/time.ts';
import { type Member, memberOf, REGULARS } from './cast.ts';
import { type Random, seededRandom, simulateBelief, simulateEvent, type Structure, type Temperament } from './world.ts';

/** The made-up words around a simulated event. No place, team or outlet here is real. */
export interface Story {
  title: string;
  category: string;
  structure: Structure;
  labels: string[];
  criteria?: string;
}

const TOWNS =
  'Alderby Brinemouth Corvale Dunmarrow Eastwick Fennhollow Glaisport Harrowmere Ivelstone Kestrow Lowenmoor Marrick'.split(
    ' ',
  );
const PARTIES = ['Harbour League', 'Upland Union', 'Civic List', 'Orchard Party', 'Independents'];
const TOPICS = ['Tolls', 'Housing', 'The new ferry', 'Flood walls', 'Libraries', 'Night buses'];

function someTowns(random: Random, count: number): string[] {
  const chosen = new Set<string>();
  while (chosen.size < count) chosen.add(random.pick(TOWNS));
  return [...chosen];
}

const TELLERS: ((random: Random, town: string, week: number) => Story)[] = [
  (random, _, week) => {
    const labels = someTowns(random, 2);
    return { title: `${labels.join(' at ')}, match day ${week}`, category: 'Sports', structure: 'exclusive', labels };
  },
  (random, town, week) => ({
    title: `Who wins heat ${week} of the ${town} regatta?`,
    category: 'Sports',
    structure: 'exclusive',
    labels: someTowns(random, 8),
  }),
  (_, town, week) => ({
    title: `Which list wins ward ${week} in ${town}?`,
    category: 'Politics',
    structure: 'exclusive',
    labels: PARTIES,
  }),
  (_, town, week) => ({
    title: `What will the ${town} council debate in sitting ${week}?`,
    category: 'Politics',
    structure: 'independent',
    labels: TOPICS,
  }),
  (_, town, week) => ({
    title: `${town} grain index in week ${week}`,
    category: 'Economics',
    structure: 'nested',
    labels: [96, 98, 100, 102, 104].map((level) => `${level} or below`),
  }),
  (_, town, week) => ({
    title: `Rainfall in ${town} in week ${week}`,
    category: 'Weather',
    structure: 'nested',
    labels: [5, 10, 20, 40].map((depth) => `Under ${depth} mm`),
  }),
  (_, town, week) => ({
    title: `Will the ${town} observatory launch balloon ${week} on time?`,
    category: 'Science',
    structure: 'independent',
    labels: ['Launches on time'],
  }),
];

function tellStory(random: Random, week: number): Story {
  return random.pick(TELLERS)(random, random.pick(TOWNS), week);
}

/** The shape of a simulated workspace. */
interface Size {
  events: number;
  /** For each round, how long before the close it falls. */
  leads: number[];
  market: Temperament;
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
    events: 280,
    leads: [8 * DAY, 4 * DAY, 2 * DAY, 12 * HOUR],
    tell: (random, index) => tellStory(random, 1 + Math.floor(index / 14)),
    // Noisier than a real one, so that so few events show a planted edge under nearly every seed.
    market: { noise: 1.1, boldness: 1 },
    cast: REGULARS,
  },
  paper: {
    events: PAPER.events,
    leads: [4 * DAY, 2 * DAY, 12 * HOUR],
    tell: paperStory,
    market: { noise: 0.7, boldness: 1 },
    cast: Array.from({ length: PAPER.forecasters }, (_, index) =>
      memberOf(`Sim ${String(index + 1).padStart(2, '0')}`, 0.1 + index * 0.06, 1),
    ),
  },
};

const BETWEEN_CLOSES = 12 * HOUR;

export interface PlayedRound {
  time: number;
  /** In whole cents, with room for a spread of a cent on each side. */
  cents: number[];
  /** The true probabilities, given all that could be known by then. */
  truth: number[];
  forecasts: { member: Member; probabilities: number[] }[];
}

export interface PlayedEvent extends Story {
  id: string;
  close: number;
  rounds: PlayedRound[];
  outcomes: boolean[];
}

/** Plays out every event. One seed gives the same numbers; the last closes on the day of `end`. */
export function* playSeason(size: Size, seed: number, end: number): Generator<PlayedEvent> {
  const random = seededRandom(seed);
  const lastClose = Math.floor(end / DAY) * DAY;
  for (let index = 0; index < size.events; index++) {
    const close = lastClose + (index + 1 - size.events) * BETWEEN_CLOSES;
    const story = size.tell(random, index);
    const { truths, outcomes } = simulateEvent(random, story.structure, story.labels.length, size.leads.length);
    const rounds = truths.map((truth, position) => {
      const time = close - (size.leads[position] ?? 0);
      const believe = (temperament: Temperament): number[] =>
        simulateBelief(random, story.structure, truth, temperament);
      const cents = believe(size.market).map((price) => Math.min(98, Math.max(2, Math.round(price * 100))));
      return { time, cents, truth, forecasts: size.cast.map((member) => ({ member, probabilities: believe(member) })) };
    });
    yield { ...story, id: `SIM-${index + 1}`, close, rounds, outcomes };
  }
}
