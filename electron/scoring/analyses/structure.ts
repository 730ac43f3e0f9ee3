import type { EventStructure, StructureCorrection, StructureDetail } from '../../../shared/contract/analysis.ts';
import type { Body } from '../../../shared/model/entry.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Market } from '../../../shared/model/question.ts';
import { readEntry, readHead, readVersion } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type EventRow, eventNamed, readMarkets } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';
import { unpackVector } from '../../ledger/vectors.ts';
import { chainByLabels, chainByStrikes, hasOverlap } from './ladders.ts';

/** How an event's markets bear on one another, and how that is known. */
export interface Found extends Pick<EventStructure, 'structure' | 'basis'> {
  /** Slots, each implying the next; empty unless nested. */
  chain: number[];
}

export type StructureOf = (event: EventRow) => Found;

type Ruling = Extract<Body<'decision'>, { type: 'structure' }> & { id: string };

/** The latest correction of each event. Another ledger's ruling never overrides what this one finds. */
function readRulings(db: Reader): Map<string, Ruling> {
  const { author } = readHead(db);
  const rulings = new Map<string, Ruling>();
  for (const { seq } of db.all<{ seq: number }>("SELECT seq FROM entries WHERE kind = 'decision' ORDER BY seq")) {
    const { id, body } = readEntry(db, seq, 'decision');
    if (body.type === 'structure' && body.written.author === author) rulings.set(body.event, { ...body, id });
  }
  return rulings;
}

function slotsOf(ids: string[], markets: Market[]): number[] {
  const slots = new Map(markets.map(({ id }, slot) => [id, slot]));
  return ids.map((id) => slots.get(id) ?? -1);
}

/** The slots of a YES and of a NO further along, which no true chain can have. */
function breakIn(chain: number[], outcomes: Float64Array): [number, number] | null {
  const start = chain.findIndex((slot) => outcomes[slot] === 1);
  const [yes, no] = [chain[start], chain.slice(start).find((slot) => outcomes[slot] === 0)];
  return yes === undefined || no === undefined ? null : [yes, no];
}

export function countWinners(outcomes: Float64Array): number {
  return outcomes.reduce((winners, outcome) => winners + Number(outcome === 1), 0);
}

function findStructure(db: Reader, event: EventRow, ruling: Ruling | undefined): Found {
  const outcomes = unpackVector(event.outcomes);
  if (outcomes.length === 1) return { structure: null, basis: null, chain: [] };
  if (ruling) {
    const chain = slotsOf(ruling.chain ?? [], readMarkets(db, event.seq));
    return { structure: ruling.structure, basis: 'user', chain };
  }
  const terms = readVersion(db, event.version).body;
  if (terms.structure === 'exclusive') return { structure: 'exclusive', basis: 'venue', chain: [] };
  const markets = readMarkets(db, event.seq);
  if (terms.structure === 'nested') {
    const ids = terms.markets.map(({ id }) => id);
    return { structure: 'nested', basis: 'venue', chain: slotsOf(ids, markets) };
  }
  // A venue's "independent" says only that several markets can win, as those of a ladder can.
  for (const basis of ['strikes', 'labels'] as const) {
    const chain = basis === 'strikes' ? chainByStrikes(markets) : chainByLabels(markets);
    if (chain && !breakIn(chain, outcomes)) return { structure: 'nested', basis, chain };
  }
  if (terms.structure) return { structure: terms.structure, basis: 'venue', chain: [] };
  return countWinners(outcomes) === 1 && !hasOverlap(markets)
    ? { structure: 'exclusive', basis: 'outcomes', chain: [] }
    : { structure: null, basis: null, chain: [] };
}

/** Good for one state of the ledger. */
export function structureReader(db: Reader): StructureOf {
  const rulings = readRulings(db);
  const known = new Map<number, Found>();
  return (event) => {
    const found = known.get(event.seq) ?? findStructure(db, event, rulings.get(event.key));
    known.set(event.seq, found);
    return found;
  };
}

export function readStructure(db: Reader, name: string): StructureDetail {
  const event = eventNamed(db, name);
  const ruling = readRulings(db).get(event.key);
  const { structure, basis, chain } = findStructure(db, event, ruling);
  const markets = readMarkets(db, event.seq);
  const outcomes = unpackVector(event.outcomes);
  const resultAt = (slot: number): 'yes' | 'no' | null => (['no', 'yes'] as const)[outcomes[slot] ?? -1] ?? null;
  return {
    event: event.key,
    title: event.title,
    markets: markets.length,
    structure,
    basis,
    all: markets.map(({ id, label }, slot) => ({ id, label, result: resultAt(slot) })),
    chain: chain.flatMap((slot) => markets[slot]?.id ?? []),
    reason: ruling?.reason ?? null,
  };
}

function checkCorrection({ structure, chain }: StructureCorrection, markets: Market[], outcomes: Float64Array): void {
  if (markets.length < 2) throw new UserError('An event of one market has no structure to correct.');
  if (structure === 'exclusive' && countWinners(outcomes) > 1) {
    throw new UserError(`These markets cannot be exclusive: ${countWinners(outcomes)} of them resolved YES.`);
  }
  if (structure !== 'nested') {
    if (chain) throw new UserError('Only nested markets have a chain.');
    return;
  }
  if (!chain || chain.length < 2 || new Set(chain).size < chain.length) {
    throw new UserError('A chain needs two markets or more, each named once.');
  }
  const slots = slotsOf(chain, markets);
  if (slots.includes(-1)) throw new UserError(`This event has no market "${chain[slots.indexOf(-1)]}".`);
  const [yes, no] = breakIn(slots, outcomes)?.map((slot) => markets[slot]?.label) ?? [];
  if (yes) throw new UserError(`"${yes}" resolved YES and "${no}" NO, so the first cannot imply the second.`);
}

/** A decision and not an amendment: the question that forecasters saw has not changed. */
export async function correctStructure(ledger: Ledger, correction: StructureCorrection): Promise<void> {
  const written = ledger.stamp();
  await ledger.write((tx) => {
    const event = eventNamed(tx, correction.event);
    checkCorrection(correction, readMarkets(tx, event.seq), unpackVector(event.outcomes));
    const earlier = readRulings(tx).get(event.key);
    const replaces = earlier && { id: earlier.id, reason: correction.reason };
    tx.append('decision', { ...correction, type: 'structure', event: event.key, replaces, written });
  });
}
