import type { z } from 'zod';
import type { Reader, Writer } from './sql.ts';

/** A feature declares its own settings: a name, a schema, and the value until one is saved. */
export interface Setting<T> {
  name: string;
  schema: z.ZodType<T>;
  initial: T;
}

export function readSetting<T>(db: Reader, { name, schema, initial }: Setting<T>): T {
  const row = db.get<{ value: string }>('SELECT value FROM settings WHERE name = ?', name);
  return row ? schema.parse(JSON.parse(row.value)) : initial;
}

export function writeSetting<T>(db: Writer, { name, schema }: Setting<T>, value: T): void {
  db.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', name, JSON.stringify(schema.parse(value)));
}
