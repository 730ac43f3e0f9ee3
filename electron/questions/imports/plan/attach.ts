import { DEFAULT_DATASET, type ImportOptions, type ImportReport } from '../../../../shared/contract/imports.ts';
import { makeEventKey, splitEventKey } from '../../../../shared/model/event-key.ts';
import { countOf } from '../../../../shared/model/format.ts';
import type { Market } from '../../../../shared/model/question.ts';
import { VENUE_IDS, VENUES } from '../../../../shared/venues/index.ts';
import { namedOutcomesOf } from '../../../../shared/venues/polymarket/read.ts';
import { readVersion } from '../../../ledger/entries.ts';
import { type EventRow, findEvent, getEvent } from '../../../ledger/queries/events.ts';
import { eventStands } from '../../../ledger/queries/withdrawals.ts';
import { nameKey } from '../../../platform/reading/cells.ts';
import { quoted } from '../../../platform/reading/notes.ts';
import { Times } from '../../../platform/reading/times.ts';
import { addressOf } from '../../venues/venues.ts';
import type { Plan } from './plan.ts';
import { SOLE_LABEL, SOLE_MARKET, type StagedEvent, type StagedMarket } from '../staged.ts';
import { outcomeIn } from '../values/numbers.ts';
import { moveMarket, yieldToVenue } from './move.ts';
import { type Located, locatorOf, type VenueName, venueNameIn } from '../venue-names.ts';
import { priceRounds, type Unpriced } from './past-prices.ts';

/** The venues have been asked. */
export interface Asked {
  /** Why a name led to no event, by the name. */
  failures: Record<string, string>;
}

export interface Attaching {
  namespace: string;
  /** The user's data set that the namespace is, in place of which another could be chosen. */
  dataset: string | null;
  events: StagedEvent[];
  options: ImportOptions;
  mapping: ImportReport['mapping'];
  now: number;
  /** No file came with it that could hold its outcomes. */
  isAlone: boolean;
  asked?: Asked;
}

/** One market of a file's event, and what its rows name. */
interface Naming {
  own: StagedMarket;
  text: string;
  named: VenueName | null;
  located: Located | undefined;
}

const ASK: ImportOptions = { askVenues: true };

/** A file of outcomes may name no market. */
function withMarket(staged: StagedEvent): StagedEvent {
  const { markets, winner, row } = staged;
  const finalResult = winner && outcomeIn(winner.label);
  if (markets.size > 0 || (winner && !finalResult)) return staged;
  const outcomes = new Map(finalResult ? [[SOLE_MARKET, { ...finalResult, row, column: winner.column }]] : []);
  const sole = { label: SOLE_MARKET, position: 0, row };
  return { ...staged, winner: undefined, outcomes, markets: new Map([[SOLE_MARKET, sole]]) };
}

function marketMeant({ label }: StagedMarket, { market }: Located, markets: Market[]): Market | undefined {
  const linked = market === null ? markets : markets.filter(({ id }) => id === market);
  const isSole = label === SOLE_MARKET || nameKey(label) === nameKey(SOLE_LABEL);
  const matches = linked.filter((one) =>
    [one.id, one.label, namedOutcomesOf(one)?.[0] ?? one.id].some((name) => nameKey(name) === nameKey(label)),
  );
  const found = matches.length === 0 && isSole ? linked : matches;
  return found.length === 1 ? found[0] : undefined;
}

function lackOfMarket({ label }: StagedMarket, { title }: EventRow, markets: Market[]): string {
  const some = markets.slice(0, 5).map((one) => quoted(one.label));
  const has = `${some.join(', ')}${markets.length > some.length ? ' and more' : ''}`;
  return label === SOLE_MARKET
    ? `${quoted(title)} has ${markets.length} markets, and the row names none. Link to one, or add a market column: ${has}.`
    : `${quoted(title)} has no market ${quoted(label)} that the row could mean. It has: ${has}.`;
}

const hasPrices = ({ rounds }: StagedEvent): boolean =>
  rounds.values().some(({ quotes }) => Object.keys(quotes).length > 0);
const hasOutcomes = ({ outcomes, winner }: StagedEvent): boolean => outcomes.size > 0 || winner !== undefined;
const hasTimes = ({ rounds }: StagedEvent): boolean => rounds.values().some(({ takenAt }) => takenAt !== null);

/** What only look like tickers stop a file that has times to be priced at, and no outcomes. Links stop any that would gain. */
function offerToAsk({ notes }: Plan, { events, isAlone }: Attaching, unknown: Map<StagedEvent, VenueName>): void {
  const isUnscored = isAlone && !events.some(hasOutcomes);
  const couldGain = (staged: StagedEvent): boolean =>
    staged.rounds.size > 0 && (hasPrices(staged) ? isUnscored : hasTimes(staged) || !hasOutcomes(staged));
  const lacking = [...unknown].filter(([staged]) => couldGain(staged));
  const venues = new Intl.ListFormat('en-GB').format(new Set(lacking.map(([, { venue }]) => VENUES[venue].name)));
  const offer = `The file names ${countOf(lacking.length, 'event')} at ${venues}. Let the import ask there for their outcomes, and for the price at each row's time.`;
  if (
    lacking.some(([staged, { isGuess }]) => !isGuess || (isUnscored && hasTimes(staged))) &&
    !events.every(hasPrices)
  ) {
    const retry = [ASK, { dataset: DEFAULT_DATASET }];
    notes.problems.add(`${offer} Or keep them as events of a data set.`, { option: 'askVenues', retry });
  } else if (lacking.length > 0) notes.warnings.add(offer, { option: 'askVenues' });
}

/** No row names a venue's event. Slugs would, but they do not say whose they are. */
function askForVenue({ notes, db }: Plan, { events, mapping, isAlone, options, namespace }: Attaching): void {
  const hasSlugs = mapping.some(({ field, columns }) => /event|link/.test(field) && /slug/i.test(columns.join()));
  const isUnscored = (staged: StagedEvent): boolean =>
    staged.rounds.size > 0 &&
    !hasOutcomes(staged) &&
    !hasPrices(staged) &&
    !findEvent(db, makeEventKey(namespace, staged.id));
  if (hasSlugs && !options.venue && (options.askVenues || (isAlone && events.every(isUnscored)))) {
    const retry = VENUE_IDS.flatMap((venue) =>
      VENUES[venue].spellId ? [] : { ...(!options.askVenues && ASK), venue },
    );
    const ask =
      'The file names its events by slugs. Say which venue they are from, or keep them as events of a data set.';
    notes.problems.add(ask, { option: 'venue', retry: [...retry, { dataset: DEFAULT_DATASET }] });
  } else if (options.askVenues)
    notes.warnings.add("No row names a venue's event, so no venue is asked.", { field: 'link', option: 'mapping' });
}

function tellUnpriced({ notes, wanted, counts }: Plan, { options, asked }: Attaching, unpriced: Unpriced): void {
  const { unasked, unchecked, untimed } = unpriced;
  if (untimed > 0) notes.warnings.add(`With no time, ${countOf(untimed, 'answer')} can be given no price.`);
  if (!options.askVenues) {
    const offer = `The price is missing for ${countOf(unasked, 'answer')}. Let the import ask the venues for the price at each row's time.`;
    if (unasked > 0) notes[unchecked > 0 ? 'problems' : 'warnings'].add(offer, { option: 'askVenues', retry: [ASK] });
  } else if (!asked) counts.lookUps = wanted.names.length + wanted.events.length + wanted.prices.length;
}

/**
 * Moves the rows that name a venue's event, or one of the workspace's by its key, to that event. The rest stay in their
 * data set. It asks no venue, and notes in the plan what one could be asked.
 */
export function attachEvents(plan: Plan, file: Attaching): StagedEvent[] {
  const { db, notes, wanted } = plan;
  const { options, namespace, asked } = file;
  const isChosen = options.askVenues === true || options.venue !== undefined;
  if (file.mapping.length === 0 || (options.dataset !== undefined && !isChosen)) return file.events;
  const locate = locatorOf(db);
  const attached = new Map<string, StagedEvent>();
  const unknown = new Map<StagedEvent, VenueName>();

  function refuse(message: string, row: number): void {
    if (options.skipBadRows) notes.warnings.add(`${message} Its rows were skipped.`, { row });
    else notes.problems.add(message, { row, option: 'skipBadRows' });
  }

  function attachOne(staged: StagedEvent, { own, located }: Naming & { located: Located }): void {
    const held = getEvent(db, located.event);
    const { markets } = readVersion(db, held.version).body;
    const market = marketMeant(own, located, markets);
    if (!market) return refuse(lackOfMarket(own, held, markets), own.row);
    const [first, second = ''] = (own.label === SOLE_MARKET && staged.rounds.size > 0 && namedOutcomesOf(market)) || [];
    if (first) {
      const doubt = `${quoted(held.title)} is between ${quoted(first)} and ${quoted(second)}, and the row names neither.`;
      return refuse(`${doubt} Give the probability of ${quoted(first)}, with that name in a market column.`, own.row);
    }
    const early = staged.rounds.values().find(({ takenAt }) => (takenAt ?? 0) > file.now);
    if (early) return refuse(`A forecast on ${quoted(held.title)} has a time that is still to come.`, early.row);
    const id = splitEventKey(held.key).outsideId;
    const to = attached.get(held.key) ?? {
      id,
      key: held.key,
      row: staged.row,
      terms: {},
      markets: new Map(),
      outcomes: new Map(),
      rounds: new Map(),
    };
    attached.set(held.key, to);
    moveMarket(plan, staged, own, to, market);
  }

  /** Whether it stays in its data set. */
  function stays(given: StagedEvent): boolean {
    const texts = [given.id, ...given.markets.values().map(({ link }) => link ?? '')];
    if (given.terms.rule || !texts.some((text) => text.includes(':') || venueNameIn(text, options.venue))) return true;
    const staged = withMarket(given);
    const namings = [...staged.markets.values()].map((own): Naming => {
      const text = own.link && venueNameIn(own.link, options.venue) ? own.link : staged.id;
      const named = venueNameIn(text, options.venue);
      return { own, text, named, located: locate(text, named) };
    });
    if (namings.length === 0 || namings.some(({ named, located }) => !named && !located)) return true;
    const twin = findEvent(db, makeEventKey(namespace, staged.id));
    if (
      twin &&
      eventStands(db, twin.seq) &&
      (!isChosen || db.get('SELECT 1 FROM forecasts WHERE event = ?', twin.seq))
    ) {
      const twice = `${quoted(staged.id)} is already an event of the data set ${quoted(file.dataset ?? '')}. Withdraw that import first, or its forecasts would count twice.`;
      if (isChosen) notes.problems.add(twice, { row: staged.row });
      return true;
    }
    const lost = namings.flatMap(({ named, located, text, own }) => (named && !located ? { named, text, own } : []));
    if (lost[0] && !asked) {
      if (options.askVenues) wanted.names.push(...new Set(lost.map(({ text }) => text)));
      else unknown.set(staged, lost[0].named);
      return true;
    }
    for (const { text, own } of lost)
      refuse(`${quoted(text)}: ${asked?.failures[text] ?? 'It was not found.'}`, own.row);
    const found = namings.flatMap(({ located, ...naming }) => (located ? { ...naming, located } : []));
    const marketsOf = ({ event }: Located): Market[] => readVersion(db, getEvent(db, event).version).body.markets;
    if (
      found.some(
        ({ named, own, located }) => !isChosen && named?.isGuess && !marketMeant(own, located, marketsOf(located)),
      )
    ) {
      const apart = `${quoted(staged.id)} stays apart from the workspace's event of that name, whose markets are others.`;
      notes.warnings.add(apart, { row: staged.row });
      return true;
    }
    for (const naming of found) attachOne(staged, naming);
    return false;
  }

  const rest = file.events.filter(stays);
  const [times, unpriced] = [new Times(options), { unasked: 0, unchecked: 0, untimed: 0 }];
  for (const [key, staged] of attached) {
    const held = getEvent(db, key);
    if (held.umpire === 'venue') yieldToVenue(plan, staged, held);
    if (addressOf(key) && held.settledAt === null) wanted.events.push(key);
    priceRounds(plan, staged, held, times, unpriced);
  }
  if (unknown.size > 0) offerToAsk(plan, file, unknown);
  else if (attached.size + wanted.names.length + notes.problems.count === 0) askForVenue(plan, file);
  tellUnpriced(plan, file, unpriced);
  plan.counts.attachedEvents = attached.size;
  return [...attached.values(), ...rest];
}
