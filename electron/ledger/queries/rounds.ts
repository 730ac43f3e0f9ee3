import type { ContextView } from '../../../shared/contract/events.ts';
import { BY_FEED } from '../../../shared/model/context.ts';
import type { Body } from '../../../shared/model/entry.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Quote } from '../../../shared/model/round.ts';
import { asksOf } from '../../../shared/scoring/price.ts';
import { readBlob } from '../blobs.ts';
import { readRound } from '../entries.ts';
import type { Reader } from '../sql.ts';
import { isOwner } from '../teammates.ts';
import { ROUND_STANDS } from './withdrawals.ts';

type Replayed = NonNullable<Body<'round'>['replayed']>;

export interface RoundRow {
  seq: number;
  event: number;
  takenAt: number | null;
  /** The seq of its latest round entry, which a new forecast or context names. */
  entry: number;
  /** The seq of its latest context. */
  context: number | null;
  yesAsks: Buffer;
  noAsks: Buffer;
  /** Lone probabilities of 0 or 1, by slot. */
  certainties: Buffer;
  replayed: Replayed | null;
  /** By slot: the prices by the last moment that a file's time could mean. */
  later: Buffer | null;
}

const ROUND_COLUMNS =
  'rounds.seq, rounds.event, taken_at AS takenAt, entry, rounds.context, yes_asks AS yesAsks, no_asks AS noAsks, certainties, replayed, later';

export function getRound(db: Reader, seq: number): RoundRow {
  return required(db.get<RoundRow>(`SELECT ${ROUND_COLUMNS} FROM rounds WHERE seq = ?`, seq), `round ${seq}`);
}

const ROUND_AT = `SELECT ${ROUND_COLUMNS} FROM rounds WHERE event = +? AND taken_at IS ?`;

/** Even one that was withdrawn. */
export function findAnyRound(db: Reader, event: number, takenAt: number | null): RoundRow | undefined {
  return db.get<RoundRow>(ROUND_AT, event, takenAt);
}

export function findRound(db: Reader, event: number, takenAt: number | null): RoundRow | undefined {
  return db.get<RoundRow>(`${ROUND_AT} AND ${ROUND_STANDS}`, event, takenAt);
}

/** Oldest first. A round of unknown time leads. */
export function roundsOf(db: Reader, event: number): RoundRow[] {
  return db.all<RoundRow>(
    `SELECT ${ROUND_COLUMNS} FROM rounds WHERE event = +? AND ${ROUND_STANDS} ORDER BY taken_at`,
    event,
  );
}

/** By seq, the events that have a replayed round. One that was both named and drawn counts as drawn. */
export function replayedEvents(db: Reader): Map<number, Replayed> {
  const sql = `SELECT event, min(replayed) AS how FROM rounds WHERE replayed IS NOT NULL AND ${ROUND_STANDS} GROUP BY event`;
  return new Map(db.all<{ event: number; how: Replayed }>(sql).map(({ event, how }) => [event, how]));
}

/** The round that a forecast joins. One that another signer took under their own version of the event is passed over. */
export function latestRound(
  db: Reader,
  event: { seq: number; version: number },
): (RoundRow & { version: number }) | undefined {
  const sql = `SELECT ${ROUND_COLUMNS}, version FROM rounds JOIN round_entries ON round_entries.seq = entry
    WHERE event = +? AND (version = ? OR entry NOT IN (SELECT seq FROM origins)) AND ${ROUND_STANDS}
    ORDER BY taken_at DESC`;
  return db.get(sql, event.seq, event.version);
}

/** The round's quotes by market id, over the entries of the signer who took it. A market's first price stands. */
export function readQuotes(db: Reader, round: number): Map<string, Quote> {
  const quotes = new Map<string, Quote>();
  const entries = db.all<{ seq: number; signer: string }>(
    `SELECT seq, coalesce(signer, author) AS signer FROM round_entries LEFT JOIN origins USING (seq), head
     WHERE round = +? AND seq NOT IN (SELECT seq FROM withdrawn) ORDER BY seq`,
    round,
  );
  for (const { seq } of entries.filter(({ signer }) => signer === entries[0]?.signer)) {
    for (const quote of readRound(db, seq).body.quotes) {
      const earlier = quotes.get(quote.market);
      if (!earlier || !asksOf(earlier)) quotes.set(quote.market, quote);
    }
  }
  return quotes;
}

export function readSources(db: Reader, { sources }: Body<'context'>): ContextView['sources'] {
  // A feed's values begin with its file or address.
  const shown = (text: string, via?: string): string =>
    via === BY_FEED && !isOwner(db) ? text.replace(/^From .*/, 'The latest first:') : text;
  return sources.map(({ title, url, publishedAt, text, via }) => ({
    title,
    url: url ?? null,
    publishedAt: publishedAt ?? null,
    text: text === undefined ? null : shown(readBlob(db, text), via),
    via: via ?? null,
  }));
}
