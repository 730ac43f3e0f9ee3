/** The same sums, added up in another order, end in other digits. */
const TOLERANCE = 1e-9;

export interface Difference {
  path: string[];
  stated: unknown;
  found: unknown;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/** Where what a bundle states is not what its entries give. */
export function* differencesBetween(stated: unknown, found: unknown, path: string[] = []): Generator<Difference> {
  if (stated === found) return;
  if (typeof stated === 'number' && typeof found === 'number' && Math.abs(stated - found) <= TOLERANCE) return;
  if (isRecord(stated) && isRecord(found)) {
    for (const key of new Set([...Object.keys(found), ...Object.keys(stated)])) {
      if (stated[key] !== found[key]) yield* differencesBetween(stated[key], found[key], [...path, key]);
    }
  } else yield { path, stated, found };
}
