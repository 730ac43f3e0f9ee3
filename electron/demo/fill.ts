import type { ReportProgress } from '../../shared/contract/progress.ts';
import type { DemoSummary } from '../../shared/contract/workspace.ts';
import { UserError } from '../../shared/errors.ts';
import { makeEventKey, SIMULATED_NAMESPACE } from '../../shared/model/event-key.ts';
import type { Quote } from '../../shared/model/round.ts';
import { DAY, HOUR, toInstant } from '../../shared/time.ts';
import type { Dependencies } from '../dependencies.ts';
import { readHead } from '../ledger/entries.ts';
import type { Transaction } from '../ledger/ledger.ts';
import { tellRationale, tellSources, tellStory } from './stories.ts';
import { type Random, seededRandom, simulateBelief, simulateEvent, type Temperament } from './world.ts';

const EVENTS = 320;
const OPEN_EVENTS = 12;
const LEADS = [8 * DAY, 4 * DAY, 2 * DAY, 12 * HOUR];
const MARKET: Temperament = { noise: 0.7, boldness: 1 };

const CAST = [
  { name: 'Sim Sharp', noise: 0.12, boldness: 1, manner: 'It sees the true probability almost exactly.' },
  { name: 'Sim Steady', noise: 0.7, boldness: 1, manner: 'It is as noisy as the market.' },
  { name: 'Sim Bold', noise: 0.35, boldness: 2, manner: 'It is overconfident by design.' },
  { name: 'Sim Timid', noise: 0.25, boldness: 0.4, manner: 'It is underconfident by design.' },
  { name: 'Sim Noisy', noise: 1.4, boldness: 1, manner: 'It is unbiased, and often far off.' },
];

type Member = (typeof CAST)[number] & { id: string };

function quoteAround(market: string, price: number): Quote {
  const cents = Math.min(98, Math.max(2, Math.round(price * 100)));
  return {
    market,
    yesBid: (cents - 1) / 100,
    yesAsk: (cents + 1) / 100,
    noBid: (99 - cents) / 100,
    noAsk: (101 - cents) / 100,
  };
}

/** Returns how many forecasts it wrote. */
function writeEvent(tx: Transaction, random: Random, cast: Member[], index: number, today: number): number {
  const close = today + (index - (EVENTS - OPEN_EVENTS) + 1) * 12 * HOUR;
  const isOpen = index >= EVENTS - OPEN_EVENTS;
  const story = tellStory(random, 1 + Math.floor(index / 14));
  const { labels, structure } = story;
  const { truths, outcomes } = simulateEvent(random, structure, labels.length, LEADS.length);
  const question = tx.append('question', {
    event: makeEventKey(SIMULATED_NAMESPACE, `SIM-${index + 1}`),
    title: story.title,
    category: story.category,
    markets: labels.map((label) => ({ id: label, label })),
    structure,
    scheduledClose: toInstant(close),
    criteria: 'Each market resolves as the simulator draws it, from probabilities that the simulator knows.',
    resolutionSource: 'The simulator',
  }).id;

  let forecasts = 0;
  truths.forEach((truth, position) => {
    const time = close - (LEADS[position] ?? 0);
    if (time > today) return;
    const takenAt = toInstant(time);
    const prices = simulateBelief(random, structure, truth, MARKET);
    const quotes = prices.map((price, slot) => quoteAround(labels[slot] ?? '', price));
    const round = tx.append('round', { question, takenAt, quotes }).id;
    const sources = tellSources(story).map(({ title, text }) => ({
      title,
      text: tx.putBlob(text, 'public'),
      publishedAt: toInstant(time - HOUR),
    }));
    const context = tx.append('context', { round, sources }).id;
    for (const member of cast) {
      const probabilities = simulateBelief(random, structure, truth, member);
      const rationale = tx.putBlob(tellRationale(story, probabilities, member.manner), 'public');
      tx.append('forecast', {
        forecaster: member.id,
        round,
        context,
        probabilities,
        statedAt: takenAt,
        rationale,
        cites: [1, 2],
      });
      forecasts += 1;
    }
  });

  if (!isOpen) {
    tx.append('resolution', {
      question,
      outcomes: labels.map((market, slot) => ({ market, result: outcomes[slot] ? 'yes' : 'no' })),
      closedAt: toInstant(close),
    });
  }
  return forecasts;
}

/** Fills an empty workspace with simulated events. One seed gives the same numbers; the dates end around today. */
export function fillDemo(
  { ledger }: Dependencies,
  { seed = 1 }: { seed?: number },
  report: ReportProgress,
): Promise<DemoSummary> {
  return ledger.write((tx) => {
    if (readHead(tx).size > 0) {
      throw new UserError(`${ledger.directory} already holds entries. The demo fills only an empty workspace.`);
    }
    const random = seededRandom(seed);
    const today = Math.floor(ledger.now() / DAY) * DAY;
    const cast = CAST.map((member) => ({
      ...member,
      id: tx.append('forecaster', { name: member.name, type: 'simulated' }).id,
    }));
    let forecasts = 0;
    for (let index = 0; index < EVENTS; index++) {
      forecasts += writeEvent(tx, random, cast, index, today);
      report({ stage: 'Simulating events', done: index + 1, total: EVENTS });
    }
    return { events: EVENTS, forecasters: cast.length, forecasts };
  });
}
