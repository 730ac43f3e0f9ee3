import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';

export interface JsonFile<Value> {
  read(): Value;
  write(value: Value): void;
}

/** A small private file of the app's own. One that is missing or unreadable reads as `initial`. */
export function jsonFile<Value>(path: string, schema: z.ZodType<Value>, initial: Value): JsonFile<Value> {
  return {
    read() {
      try {
        return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
      } catch {
        return initial;
      }
    },
    write(value) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(`${path}.new`, JSON.stringify(value), { mode: 0o600, flush: true });
      renameSync(`${path}.new`, path);
    },
  };
}
