import { z } from 'zod';
import { blobHash, entryId } from '../../shared/model/common.ts';
import { STORED_SCHEMAS } from './format-1/upgrade.ts';

export interface References {
  /** Ids of other entries. */
  entries: string[];
  /** Hashes of stored texts. */
  blobs: string[];
}

type Schema = z.core.$ZodType;
type Collector = (value: unknown, found: References) => void;

/** Describing a field makes a copy of its schema, which remembers where it came from. */
function descendsFrom(schema: Schema | undefined, ancestor: Schema): boolean {
  return schema !== undefined && (schema === ancestor || descendsFrom(schema._zod.parent, ancestor));
}

function forEachValue(collect: Collector | null): Collector | null {
  if (!collect) return null;
  return (value, found) => {
    for (const item of Object.values(value as object)) collect(item, found);
  };
}

function objectCollector(shape: Record<string, Schema>): Collector | null {
  const fields = Object.entries(shape).flatMap(([name, field]) => {
    const collect = collectorFor(field);
    return collect ? [{ name, collect }] : [];
  });
  if (fields.length === 0) return null;
  return (value, found) => {
    for (const { name, collect } of fields) {
      const field = (value as Record<string, unknown>)[name];
      if (field !== undefined && field !== null) collect(field, found);
    }
  };
}

function unionCollector(schemas: readonly Schema[]): Collector | null {
  const options = schemas.map((schema) => ({ schema, collect: collectorFor(schema) }));
  if (options.every(({ collect }) => !collect)) return null;
  return (value, found) => options.find(({ schema }) => z.safeParse(schema, value).success)?.collect?.(value, found);
}

/** Null where no value of the schema can refer to anything. */
function collectorFor(schema: Schema): Collector | null {
  if (descendsFrom(schema, entryId)) return (value, found) => void found.entries.push(String(value));
  if (descendsFrom(schema, blobHash)) return (value, found) => void found.blobs.push(String(value));
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return collectorFor(schema.unwrap());
  if (schema instanceof z.ZodArray) return forEachValue(collectorFor(schema.element));
  if (schema instanceof z.ZodRecord) return forEachValue(collectorFor(schema.valueType));
  if (schema instanceof z.ZodObject) return objectCollector(schema.shape);
  return schema instanceof z.ZodUnion ? unionCollector(schema.options) : null;
}

const collectors = new Map(Object.entries(STORED_SCHEMAS).map(([kind, schema]) => [kind, collectorFor(schema)]));

/** What a valid body refers to. It is read off the kind's schema, so a new kind or field needs no change here. */
export function referencesOf({ kind, body }: { kind: string; body: unknown }): References {
  const found: References = { entries: [], blobs: [] };
  collectors.get(kind)?.(body, found);
  return found;
}
