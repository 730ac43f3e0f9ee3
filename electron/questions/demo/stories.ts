import { formatPercent } from '../../../shared/model/format.ts';
import type { Random, Structure } from './world.ts';

/** The made-up words around a simulated event. No place, team or outlet here is real. */
export interface Story {
  title: string;
  category: string;
  structure: Structure;
  labels: string[];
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

export function tellStory(random: Random, week: number): Story {
  return random.pick(TELLERS)(random, random.pick(TOWNS), week);
}

export function tellSources({ title }: Story): { title: string; text: string }[] {
  return [
    { title: 'Simulated Gazette: the record so far', text: `A made-up review of past cases like “${title}”.` },
    { title: 'Simulated Wire: the latest signs', text: `A made-up report of this week's news on “${title}”.` },
  ];
}

export function tellRationale({ labels }: Story, beliefs: number[], manner: string): string {
  const highest = Math.max(...beliefs);
  const favourite = labels[beliefs.indexOf(highest)];
  return `I put **${favourite}** at ${formatPercent(highest)}, starting from the record [1] and moving with the latest signs [2].\n\nThis forecaster is simulated. ${manner}`;
}
