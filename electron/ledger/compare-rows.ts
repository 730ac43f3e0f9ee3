import { required } from '../../shared/model/errors.ts';
import type { Reader, SqlValue } from './sql.ts';

type Row = Record<string, SqlValue>;

const STRETCH = 500;

function isSameRow(stored: Row, expected: Row): boolean {
  return Object.entries(expected).every(([column, value]) => {
    const other = stored[column];
    return value instanceof Buffer && other instanceof Buffer ? value.equals(other) : value === other;
  });
}

/**
 * Folds a stretch of rows into one, which SQLite does far faster than it hands rows over. Nothing is lost: `quote`
 * spells a number exactly, and the bytes of texts and blobs come with their types and lengths.
 */
function foldingSql(scratch: Reader, table: string): string {
  const columns = scratch.all<{ name: string; type: string }>('SELECT name, type FROM pragma_table_info(?)', table);
  const folds = columns.flatMap(({ name, type }) =>
    type === 'TEXT' || type === 'BLOB'
      ? [
          `group_concat(typeof("${name}"))`,
          `group_concat(octet_length("${name}"))`,
          `CAST(group_concat("${name}", '') AS BLOB)`,
        ]
      : `group_concat(quote("${name}"))`,
  );
  const named = folds.map((fold, index) => `${fold} AS fold${index}`).join(', ');
  return `SELECT max(seq) AS last, ${named} FROM (SELECT * FROM ${table} WHERE seq > ? ORDER BY seq LIMIT ${STRETCH})`;
}

/** The seq after which the two tables first differ, or null if they hold the same rows. */
function lastAgreed(db: Reader, scratch: Reader, table: string): number | null {
  const sql = foldingSql(scratch, table);
  for (let after = -Infinity; ; ) {
    const expected = required(scratch.get<Row>(sql, after), 'rows');
    if (!isSameRow(required(db.get<Row>(sql, after), 'rows'), expected)) return after;
    if (expected.last === null) return null;
    after = Number(expected.last);
  }
}

/** The first row of a table that is wrong or missing in `db`, or else the first that it should not have. */
export function firstWrongRow(db: Reader, scratch: Reader, table: string): Row | undefined {
  const after = lastAgreed(db, scratch, table);
  if (after === null) return undefined;
  const rest = `SELECT * FROM ${table} WHERE seq > ? ORDER BY seq`;
  const one = `SELECT * FROM ${table} WHERE seq = ?`;
  for (const expected of scratch.iterate<Row>(rest, after)) {
    const stored = db.get<Row>(one, expected.seq ?? null);
    if (!stored || !isSameRow(stored, expected)) return expected;
  }
  for (const stored of db.iterate<Row>(rest, after)) if (!scratch.get(one, stored.seq ?? null)) return stored;
  return undefined;
}
