import type Database from 'better-sqlite3';
import type { Teammate } from '../../shared/model/role.ts';

export type SqlValue = string | number | Buffer | null;

/** A handle that can only read. Queries are plain functions that take one first. */
export interface Reader {
  /** Whom it reads for. What is seen, sealed, private and "mine" depends on it. */
  readonly teammate?: Teammate | undefined;
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  /** The first value of each row. */
  column<Value = number>(sql: string, ...values: SqlValue[]): Value[];
  iterate<Row>(sql: string, ...values: SqlValue[]): IterableIterator<Row>;
  /** On a handle that reads for the public: the texts that read as withheld, though the ledger has them. */
  withholds?: (text: string | { hash: string }) => boolean;
}

/** A handle inside a write transaction. */
export interface Writer extends Reader {
  /** Returns how many rows changed. */
  run(sql: string, ...values: SqlValue[]): number;
}

const BATCH = 50;

export function memoized<Key, Value>(known: Map<Key, Value>, key: Key, find: (key: Key) => Value): Value {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = find(key)));
  return value;
}

/**
 * Every row of `select`, which has a seq and no conditions. It reads in batches, as a connection cannot write while it
 * iterates. The first has no lower bound, so that no row escapes.
 */
export function* inSeqOrder<Row extends { seq: number }>(db: Reader, select: string): Generator<Row, undefined> {
  const sql = `${select} WHERE seq > +? ORDER BY seq LIMIT ${BATCH}`;
  for (let last: number | undefined = -Infinity; last !== undefined; ) {
    const rows: Row[] = db.all(sql, last);
    for (const row of rows) yield row;
    last = rows.at(-1)?.seq;
  }
}

/**
 * Wraps a connection so that each distinct statement is prepared once. SQLite still plans some anew for every value,
 * such as a join with `seq = ?`, at ten times the cost of running them. Written `+?`, a value is hidden from the planner.
 */
export function handleFor(connection: Database.Database): Writer {
  const statements = new Map<string, Database.Statement<SqlValue[]>>();
  const columns = new Map<string, Database.Statement<SqlValue[]>>();
  const prepared = (sql: string): Database.Statement<SqlValue[]> =>
    memoized(statements, sql, () => connection.prepare(sql));
  return {
    get: <Row>(sql: string, ...values: SqlValue[]) => prepared(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: SqlValue[]) => prepared(sql).all(...values) as Row[],
    column: <Value>(sql: string, ...values: SqlValue[]) =>
      memoized(columns, sql, () => connection.prepare<SqlValue[]>(sql).pluck()).all(...values) as Value[],
    // An open iterator keeps its statement busy, so it gets one of its own.
    iterate: <Row>(sql: string, ...values: SqlValue[]) => connection.prepare<SqlValue[], Row>(sql).iterate(...values),
    run: (sql, ...values) => prepared(sql).run(...values).changes,
  };
}
