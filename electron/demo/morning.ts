import { required } from '../../shared/model/errors.ts';
import { DAY, HOUR } from '../../shared/model/time.ts';
import { DEMO } from '../../shared/presentation/demo.ts';
import { draft } from '../ledger/entries.ts';
import { eventNamed } from '../ledger/queries/events.ts';
import { recordAnswer } from '../questions/answers/record.ts';
import { keepBook } from '../questions/venues/books.ts';
import type { Act } from './act.ts';
import { type Member, REGULARS } from './cast.ts';
import { resolutionOf, roundEntries, roundOf, termsOf } from './entries.ts';
import { bookAround, type Order, trade } from './positions.ts';
import type { PlayedRound, Story } from './season.ts';
import { askAgent } from './trace.ts';
import { type Random, simulateBelief } from './world.ts';

/** An event that the user has forecast, with a reason to look at it again. */
interface Followed extends Story {
  id: string;
  daysAgo: number;
  yours: number[];
  why: string;
  /** Prices in cents, on the day of the forecast and, while it is open, an hour ago. */
  cents: [before: number[], after?: number[]];
  /** On its first market. */
  order?: Order;
  /** What its rule has since become. */
  amended?: string;
  /** Of one that has just resolved. */
  outcomes?: boolean[];
}

const yesNo = (label: string): Pick<Story, 'structure' | 'labels'> => ({ structure: 'independent', labels: [label] });

const FOLLOWED: Followed[] = [
  {
    id: DEMO.tracedId,
    title: 'Who will be the next mayor of Alderby?',
    category: 'Politics',
    structure: 'exclusive',
    labels: ['Harbour League', 'Upland Union', 'Civic List'],
    daysAgo: 5,
    yours: [0.5, 0.35, 0.15],
    why: 'The League has won the last three wards.',
    cents: [
      [38, 44, 18],
      [57, 30, 13],
    ],
    order: { side: 'yes', orderUsd: 100 },
  },
  {
    id: 'ferry',
    title: 'Will the new Brinemouth ferry sail within a year?',
    category: 'Economics',
    criteria: 'Resolves YES if the ferry makes any crossing before the close.',
    ...yesNo('Sails within a year'),
    daysAgo: 6,
    yours: [0.75],
    why: 'Sea trials are already booked.',
    cents: [[66], [61]],
    order: { side: 'yes', orderUsd: 50 },
    amended: 'Resolves YES if the ferry makes a crossing with paying passengers before the close.',
  },
  {
    id: 'walls',
    title: 'Will Corvale approve its flood walls?',
    category: 'Politics',
    ...yesNo('Approved'),
    daysAgo: 4,
    yours: [0.15],
    why: 'The council has put it off twice.',
    cents: [[62], [66]],
  },
  {
    id: 'comet',
    title: 'Will the Kestrow observatory find a comet?',
    category: 'Science',
    ...yesNo('Finds a comet'),
    daysAgo: 20,
    yours: [0.2],
    why: 'It has found two in ten years.',
    cents: [[24], [22]],
  },
  {
    id: 'cup',
    title: 'Eastwick at Marrick, the cup final',
    category: 'Sports',
    structure: 'exclusive',
    labels: ['Eastwick', 'Marrick'],
    daysAgo: 7,
    yours: [0.6, 0.4],
    why: 'Marrick has two players injured.',
    cents: [[45, 55]],
    order: { side: 'yes', orderUsd: 80 },
    outcomes: [true, false],
  },
  {
    id: 'frost',
    title: 'Will Lowenmoor have a frost this week?',
    category: 'Weather',
    ...yesNo('Frost'),
    daysAgo: 7,
    yours: [0.3],
    why: 'The nights have been mild.',
    cents: [[42]],
    order: { side: 'no', orderUsd: 40 },
    outcomes: [true],
  },
];

/** So long that the queue keeps its reasons whenever the demo is opened again. */
const OPEN_FOR = 365 * DAY;

function actsOf(random: Random, followed: Followed, now: number): Act[] {
  const { daysAgo, yours, why, cents, order, amended, outcomes } = followed;
  const event = { ...followed, close: outcomes ? now - 6 * HOUR : Math.floor(now / DAY) * DAY + OPEN_FOR };
  const terms = termsOf(event);
  const question = draft('question', terms);
  const market = required(event.labels[0], 'market');
  // The others keep off an event whose outcome is written here, so that no verdict rests on one.
  const roundAt = (time: number, prices: number[]): PlayedRound => {
    const truth = prices.map((price) => price / 100);
    const answer = (member: Member): PlayedRound['forecasts'][number] => ({
      member,
      probabilities: simulateBelief(random, event.structure, truth, member),
    });
    return { time, cents: prices, truth, forecasts: outcomes ? [] : REGULARS.map(answer) };
  };
  const first = roundAt(now - daysAgo * DAY, cents[0]);
  const last = roundAt(now - HOUR, cents[1] ?? cents[0]);
  const forecast: Act['play'] = (tx, written) => {
    tx.appendDrafts([question, ...roundEntries(tx, event, question.id, first)]);
    const { id } = recordAnswer(tx, {
      event: eventNamed(tx, terms.event),
      who: { name: 'Me', type: 'person' },
      sent: { rationale: `${why}\n\nThis forecast is simulated.` },
      written,
      state: () => ({ round: roundOf(event, question.id, first).id, probabilities: yours }),
    });
    if (order) trade(tx, written, { forecast: id, market }, order, bookAround(required(first.cents[0], 'price')));
  };
  const lookAgain: Act['play'] = (tx, written) => {
    const version = amended ? tx.append('amendment', { ...terms, criteria: amended, amends: question.id }) : question;
    tx.appendDrafts(roundEntries(tx, event, version.id, last));
    askAgent(tx, random, written, { event, round: roundOf(event, version.id, last).id, truth: last.truth });
    for (const [slot, label] of event.labels.entries())
      keepBook(tx, terms.event, label, last.time, bookAround(required(last.cents[slot], 'price')));
  };
  const ending: Act = outcomes
    ? { at: event.close, play: (tx) => tx.appendDraft(resolutionOf(event, question.id, outcomes)) }
    : { at: last.time, play: lookAgain };
  return [{ at: first.time, play: forecast }, ending];
}

/** The user's own forecasts and paper positions, and what has happened to their events since. */
export function morningAt(random: Random, now: number): Act[] {
  return FOLLOWED.flatMap((followed) => actsOf(random, followed, now));
}
