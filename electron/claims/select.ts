import type { ClaimFilter, Grouping } from '../../shared/contract/claims.ts';
import { type Standing, WITHHELD_TEXT } from '../../shared/model/common.ts';
import type { Source } from '../../shared/model/context.ts';
import { isChallenge, splitEventKey } from '../../shared/model/event-key.ts';
import { storyKeys } from '../forecasting/tools/search/identity.ts';
import { readEntry, readHead } from '../ledger/entries.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { sourcesBehind } from '../ledger/queries/claims.ts';
import { type EventRow, getEvent, searchable } from '../ledger/queries/events.ts';
import { meantBy, ownPersonTest, traderTest } from '../ledger/queries/names.ts';
import { mayLeave, unreadableEvents } from '../ledger/queries/privacy.ts';
import { readVariants, type VariantRow, variantsOf } from '../ledger/queries/variants.ts';
import { isHiddenAt } from '../ledger/seen.ts';
import type { Reader } from '../ledger/sql.ts';
import { isOwner } from '../ledger/teammates.ts';
import { unpackVector, valueAt } from '../ledger/vectors.ts';
import { contractsLeft, readHoldings, stakeLeft } from '../ledger/queries/holdings.ts';
import { type Claimed, readClaimed } from './rule.ts';

/** An agent that reads its own claims, with its own stakes. Blind mode is not its concern. */
export interface ClaimReader {
  id: string;
  name: string;
}

/** No route takes these from its caller. `only` is the seq of one forecast. */
export type ReadBy<Filter> = Filter & { reader?: ClaimReader; only?: number };

const BATCH = 500;
const REMEMBERED = 2000;

interface Row {
  seq: number;
  id: string;
  event: number;
  round: number;
  version: number;
  variant: number;
  madeAt: number | null;
  standing: Standing;
  probabilities: Buffer;
}

/** One version of an event, with the propositions of it that the filter lets through. */
interface Subject {
  event: EventRow;
  /** A claim names a challenge by its bare id. */
  eventId: string;
  isBlind: boolean;
  /** Showing a claim on it shows a price or another's forecast on an unresolved event. */
  reveals: boolean;
  propositions: Claimed[];
}

/** A forecast, narrowed to its claims that match. Its entry is not read, so that counting millions builds none. */
export interface Match extends Subject {
  row: Row;
  variant: VariantRow;
  /** Blind mode, or the seal of an open challenge, keeps it from the user. */
  isHidden: boolean;
  /** The stake of each position on its claims, less what has been sold. */
  stakes: number[];
}

function* rowsOf(db: Reader, filter: ReadBy<ClaimFilter>, from: number, variants: number[] | null): Generator<Row> {
  const words = JSON.stringify(searchable(filter.search).split(/\s+/).filter(Boolean));
  const event = filter.group?.by === 'event' ? filter.group.key : null;
  const sql = `SELECT f.seq, id, event, round, f.version, variant, made_at AS madeAt, standing, probabilities
    FROM forecasts f CROSS JOIN events e ON e.seq = f.event CROSS JOIN entries ON entries.seq = f.seq
    WHERE f.seq BETWEEN ? AND ? AND sample IS NULL AND standing = coalesce(?, standing) AND drifted >= ?
      ${variants ? 'AND variant IN (SELECT value FROM json_each(?))' : ''}
      AND coalesce(? IN (e.key, substr(e.key, instr(e.key, ':') + 1)), 1)
      AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE instr(e.search, value) = 0)
    ORDER BY f.seq DESC LIMIT ${BATCH}`;
  for (let seq = from; seq > 0; ) {
    const rows = db.all<Row>(
      sql,
      filter.only ?? 0,
      seq,
      filter.provenance ?? null,
      Number(filter.drifted),
      ...(variants ? [JSON.stringify(variants)] : []),
      event,
      words,
    );
    yield* rows;
    seq = (rows[BATCH - 1]?.seq ?? 0) - 1;
  }
}

/** A later answer of another provenance, such as a late one, takes nothing back. */
export function latestForecasts(db: Reader, event?: number): Set<number> {
  const only = event === undefined ? [] : [event];
  const sql = `SELECT seq FROM (
      SELECT f.seq, row_number() OVER (
        PARTITION BY f.event, variant, standing ORDER BY taken_at DESC, made_at DESC, f.seq DESC) AS place
      FROM forecasts f JOIN rounds r ON r.seq = f.round WHERE sample IS NULL ${only.length > 0 ? 'AND f.event = ?' : ''})
    WHERE place = 1`;
  return new Set(db.column(sql, ...only));
}

function readSubject(db: Reader, row: Row, { status, drifted, reader }: ReadBy<ClaimFilter>, now: number): Subject {
  const event = getEvent(db, row.event);
  const outcomes = unpackVector(event.outcomes);
  const isShown = !reader || mayLeave(db, event.seq, 'agents');
  const propositions = readClaimed(db, row.version, event).filter((one) => {
    const isOpen = (!one.market || valueAt(outcomes, one.slot) === null) && event.settledAt === null;
    return isShown && (!drifted || one.changes.length > 0) && (status === undefined || isOpen === (status === 'open'));
  });
  const isBlind = !reader && isHiddenAt(db, event, now);
  const eventId = isChallenge(event.key) ? splitEventKey(event.key).outsideId : event.key;
  return { event, eventId, propositions, isBlind, reveals: event.settledAt === null && !isBlind && !event.sealed };
}

export interface Group {
  key: string;
  name: string;
  url: string | null;
}

/** A page is one source however its address is spelt; a source with no address goes by its title. */
function sourceGroup(source: Source): Group {
  return { key: storyKeys(source).at(-1) ?? source.title, name: source.title, url: source.url ?? null };
}

function assumptionGroup(name: string): Group {
  const key = searchable(name)
    .replace(/\s+/g, ' ')
    .replace(/[.。 ]+$/, '');
  return { key, name, url: null };
}

/** The groups that a forecast's claims belong to, each once. */
export function groupsOf(db: Reader, { row, event, eventId }: Match, by: Grouping): Group[] {
  if (by === 'event') return [{ key: eventId, name: event.title, url: null }];
  const { body } = readEntry(db, row.seq, 'forecast');
  const groups = by === 'source' ? sourcesBehind(db, body).map(sourceGroup) : body.assumptions?.map(assumptionGroup);
  // Two texts that were withheld are not known to be the same.
  const known = groups?.filter(({ name }) => name !== WITHHELD_TEXT);
  return [...new Map(known?.map((group) => [group.key, group])).values()];
}

/** Newest first from the entry `from`, inside `ledger.read`. The members of a pool are no claims of their own. */
export function* matchesOf(ledger: Ledger, filter: ReadBy<ClaimFilter>, from?: number): Generator<Match> {
  const { db } = ledger;
  const { group, reader } = filter;
  const all = reader ? variantsOf(db, reader.id) : readVariants(db);
  const wanted = filter.forecaster === undefined ? all : meantBy(filter.forecaster, all);
  const [isOwnPerson, mayTrade, unreadable] = [ownPersonTest(db), traderTest(db), unreadableEvents(db)];
  const variants = new Map(
    wanted.filter((one) => reader || isOwner(db) || isOwnPerson(one)).map((one) => [one.seq, one]),
  );
  const positions = Map.groupBy(
    (filter.only ? [] : readHoldings(db, reader?.name)).flatMap((one) =>
      contractsLeft(one) > 0 ? { ...one.body, stakeUsd: stakeLeft(one) } : [],
    ),
    ({ forecast }) => forecast,
  );
  const last = filter.latest ? latestForecasts(db) : null;
  const subjects = new Map<number, Subject>();
  for (const row of rowsOf(db, filter, from ?? readHead(db).size, reader ? [...variants.keys()] : null)) {
    const variant = variants.get(row.variant);
    if (!variant || unreadable.has(row.event)) continue;
    const held = positions.get(row.id)?.filter(() => reader || mayTrade(variant)) ?? [];
    const stands = last === null || (last.has(row.seq) && variant.arm === null);
    if (!stands && held.length === 0) continue;
    if (subjects.size >= REMEMBERED) subjects.clear();
    const subject = subjects.get(row.version) ?? readSubject(db, row, filter, ledger.now());
    subjects.set(row.version, subject);
    const stated = unpackVector(row.probabilities);
    const propositions = subject.propositions.filter(
      (one) =>
        !one.market ||
        (valueAt(stated, one.slot) !== null && (stands || held.some(({ market }) => market === one.market.id))),
    );
    if (propositions.length === 0) continue;
    const stakes = held.flatMap((one) =>
      propositions.some(({ market }) => market?.id === one.market) ? one.stakeUsd : [],
    );
    const isHidden = subject.isBlind && !isOwnPerson(variant);
    const match = { ...subject, propositions, row, variant, isHidden, stakes };
    // The query has already kept to the event.
    if (!group || group.by === 'event' || groupsOf(db, match, group.by).some(({ key }) => key === group.key))
      yield match;
  }
}
