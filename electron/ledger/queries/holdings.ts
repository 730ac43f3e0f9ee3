import type { Entry } from '../../../shared/model/entry.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Position } from '../../../shared/model/position.ts';
import { contractsIn, exact } from '../../../shared/scoring/order-book.ts';
import { readEntry } from '../entries.ts';
import type { Reader } from '../sql.ts';

/** A position with its event's key, and its exits from the oldest. */
export type Holding = Entry<'position'> & { event: string; exits: Entry<'exit'>[] };

/** Another ledger's trades are no part of this workspace's portfolio. */
function readOwn<K extends 'position' | 'exit'>(db: Reader, kind: K, agent?: string): Entry<K>[] {
  const sql = `SELECT seq FROM entries
    WHERE kind = '${kind}' AND body ->> 'agent' IS ? AND body ->> '$.written.author' = (SELECT author FROM head) ORDER BY seq`;
  return db.column(sql, agent ?? null).map((seq) => readEntry(db, seq, kind));
}

/** Through the round, which outlasts the withdrawal of a forecast. */
const EVENT_OF_FORECAST = `SELECT key FROM entries own JOIN entries named ON named.id = own.body ->> 'round'
  JOIN round_entries ON round_entries.seq = named.seq JOIN rounds ON rounds.seq = round_entries.round
  JOIN events ON events.seq = rounds.event WHERE own.id = ?`;

/** One agent's, or else the workspace's own: each trades against a book of its own. Newest first. */
export function readHoldings(db: Reader, agent?: string): Holding[] {
  const exits = Map.groupBy(readOwn(db, 'exit', agent), ({ body }) => body.position);
  return readOwn(db, 'position', agent)
    .map((entry) => ({
      ...entry,
      event: required(db.column<string>(EVENT_OF_FORECAST, entry.body.forecast)[0], 'event of a position'),
      exits: exits.get(entry.id) ?? [],
    }))
    .reverse();
}

/** The agents that have taken a position here. */
export function readTraders(db: Reader): string[] {
  return db.column<string>(`SELECT DISTINCT body ->> 'agent' FROM entries WHERE kind = 'position'
    AND body ->> 'agent' IS NOT NULL AND body ->> '$.written.author' = (SELECT author FROM head) ORDER BY 1`);
}

export function countTrades(db: Reader, agent: string): number {
  const count = (kind: string): number =>
    db.column(`SELECT seq FROM entries WHERE kind = '${kind}' AND body ->> 'agent' = ?`, agent).length;
  return count('position') + count('exit');
}

export function holdingOf(db: Reader, id: string, agent?: string): Holding {
  const holding = readHoldings(db, agent).find((one) => one.id === id);
  if (!holding) throw new UserError(`This workspace has no position with the id ${id}.`);
  return holding;
}

/** Those that may share liquidity. */
export function onEvent(holdings: Holding[], event: string): Holding[] {
  return holdings.filter((one) => one.event === event);
}

export function contractsOf({ execution, stakeUsd, price }: Position): number {
  return execution ? contractsIn(execution.fills) : stakeUsd / price;
}

export function contractsLeft({ body, exits }: Holding): number {
  return exact(contractsOf(body) - contractsIn(exits.flatMap((exit) => exit.body.execution.fills)));
}

/** What the contracts that have not been sold cost. */
export function stakeLeft(holding: Holding): number {
  const { body, exits } = holding;
  return exits.length === 0 ? body.stakeUsd : (body.stakeUsd * contractsLeft(holding)) / contractsOf(body);
}
