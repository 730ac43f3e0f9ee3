import { Decimal } from 'decimal.js';

/** Nothing that settles a question divides, so with this many digits every result is exact. */
export const Exact = Decimal.clone({ precision: 1000 });

export function isAbove(value: string, cut: string, ownsBoundary: boolean): boolean {
  return ownsBoundary ? new Exact(value).gte(cut) : new Exact(value).gt(cut);
}
