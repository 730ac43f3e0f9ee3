import type Database from 'better-sqlite3';

export type SqlValue = string | number | Buffer | null;

/** A handle that can only read. Queries are plain functions that take one first. */
export interface Reader {
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  iterate<Row>(sql: string, ...values: SqlValue[]): IterableIterator<Row>;
}

/** A handle inside a write transaction. */
export interface Writer extends Reader {
  /** Returns how many rows changed. */
  run(sql: string, ...values: SqlValue[]): number;
}

/** Wraps a connection so that each distinct statement is prepared once. */
export function handleFor(connection: Database.Database): Writer {
  const statements = new Map<string, Database.Statement<SqlValue[]>>();
  const prepared = (sql: string): Database.Statement<SqlValue[]> => {
    const statement = statements.get(sql) ?? connection.prepare<SqlValue[]>(sql);
    statements.set(sql, statement);
    return statement;
  };
  return {
    get: <Row>(sql: string, ...values: SqlValue[]) => prepared(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: SqlValue[]) => prepared(sql).all(...values) as Row[],
    // An open iterator keeps its statement busy, so it gets one of its own.
    iterate: <Row>(sql: string, ...values: SqlValue[]) => connection.prepare<SqlValue[], Row>(sql).iterate(...values),
    run: (sql, ...values) => prepared(sql).run(...values).changes,
  };
}
