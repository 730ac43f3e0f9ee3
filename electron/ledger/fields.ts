import { z } from 'zod';
import {
  isPlainModelId,
  isPublicLink,
  isWellKnown,
  link,
  modelId,
  serverAddress,
} from '../../shared/model/addresses.ts';
import { blobHash, entryId, storedText } from '../../shared/model/common.ts';

type Schema = z.core.$ZodType;

/** Stands in a path for every item of a list, or value of a record. */
const EACH = '*';

/** A place in a body that holds a reference or free text. */
export interface Field {
  path: string[];
  holds: 'entryId' | 'blobHash' | 'storedText' | 'inlineText';
  /** The values of a `storedText` that give nothing away, and so stay inside their entry. */
  isHarmless?: (text: string) => boolean;
}

/** Describing a field makes a copy of its schema, which remembers where it came from. */
function descendsFrom(schema: Schema | undefined, ancestor: Schema): boolean {
  return schema !== undefined && (schema === ancestor || descendsFrom(schema._zod.parent, ancestor));
}

function everyField(schema: Schema, path: string[]): Field[] {
  if (descendsFrom(schema, entryId)) return [{ path, holds: 'entryId' }];
  if (descendsFrom(schema, blobHash)) return [{ path, holds: 'blobHash' }];
  if (descendsFrom(schema, serverAddress)) return [{ path, holds: 'storedText', isHarmless: isWellKnown }];
  if (descendsFrom(schema, link)) return [{ path, holds: 'storedText', isHarmless: isPublicLink }];
  if (descendsFrom(schema, modelId)) return [{ path, holds: 'storedText', isHarmless: isPlainModelId }];
  if (descendsFrom(schema, storedText)) return [{ path, holds: 'storedText' }];
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable) return everyField(schema.unwrap(), path);
  if (schema instanceof z.ZodArray) return everyField(schema.element, [...path, EACH]);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => everyField(option, path));
  if (schema instanceof z.ZodRecord)
    return [...everyField(schema.keyType, path), ...everyField(schema.valueType, [...path, EACH])];
  if (schema instanceof z.ZodObject) {
    const shape: Record<string, Schema> = { ...schema.shape, [EACH]: schema.def.catchall ?? z.never() };
    return Object.entries(shape).flatMap(([name, field]) => everyField(field, [...path, name]));
  }
  return z.safeParse(schema, 'Any words: these, say').success ? [{ path, holds: 'inlineText' }] : [];
}

/** Read off the schema, so that a new kind or field is never overlooked. */
export function fieldsOf(schema: Schema): Field[] {
  return [
    ...new Map(everyField(schema, []).map((field) => [`${field.holds} ${field.path.join('.')}`, field])).values(),
  ];
}

/** Adds what a body has at a path to `found`, and returns that. */
export function valuesAt<Value>(body: unknown, path: string[], found: Value[] = [], depth = 0): Value[] {
  const name = path[depth];
  if (body === undefined || body === null) return found;
  if (name === undefined) found.push(body as Value);
  else if (name !== EACH) valuesAt((body as Record<string, unknown>)[name], path, found, depth + 1);
  else for (const item of Object.values(body)) valuesAt(item, path, found, depth + 1);
  return found;
}

/** A copy of a body, with each value at a path replaced. */
export function replaceAt<Value>(
  body: unknown,
  [name, ...rest]: string[],
  replace: (value: Value) => unknown,
): unknown {
  if (name === undefined) return replace(body as Value);
  if (Array.isArray(body)) return body.map((item) => replaceAt(item, rest, replace));
  const value = (body as Record<string, unknown>)[name];
  return value === undefined ? body : { ...(body as object), [name]: replaceAt(value, rest, replace) };
}

/** A `storedText` as the ledger holds it. It is inline in format 1, and in a body that came from a file. */
export type HeldText = string | { hash: string };

/** The schema of a body as the ledger holds it. */
export function heldSchema<Given extends Schema>(schema: Given): Given {
  if (!fieldsOf(schema).some(({ holds }) => holds === 'storedText')) return schema;
  const changed = (parts: object): Given => z.clone(schema, { ...schema._zod.def, ...parts });
  if (schema instanceof z.ZodOptional) return changed({ innerType: heldSchema(schema.unwrap()) });
  if (schema instanceof z.ZodArray) return changed({ element: heldSchema(schema.element) });
  if (schema instanceof z.ZodUnion) return changed({ options: schema.options.map(heldSchema) });
  if (!(schema instanceof z.ZodObject)) return z.union([schema, z.strictObject({ hash: blobHash })]) as Schema as Given;
  const fields = Object.entries<Schema>(schema.shape);
  return changed({ shape: Object.fromEntries(fields.map(([name, field]) => [name, heldSchema(field)])) });
}
