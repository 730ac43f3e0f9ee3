import type { z } from 'zod';
/** Keeps the digits of a long id, which a double would round into another. */
function keepDigits(_: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? context?.source : value;
}

export function parseValue(line: string): unknown {
  // Python writes a missing number as NaN, which JSON lacks. Texts are matched too, so that they are left alone.
  const json = line.includes('NaN')
    ? line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|NaN/g, (found) => (found === 'NaN' ? 'null' : found))
    : line;
  return JSON.parse(json, /:\s*\d{16}/.test(json) ? keepDigits : undefined);
}

export function asRecord(record: unknown): object {
  if (typeof record !== 'object' || record === null || Array.isArray(record)) throw new Error('it is not in braces');
  return record;
}

export function parsed<Value>(schema: z.ZodType<Value>, body: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(body)).data;
  } catch {
    return undefined;
  }
}
