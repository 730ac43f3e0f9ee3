import { UserError } from '../model/errors.ts';

/** What a check tells the reader. Only `checked` earns a tick. */
export interface Finding {
  state: 'checked' | 'partly' | 'unchecked' | 'failed';
  label: string;
  reason: string;
}

/** Ends a check that found something false. */
export class Mismatch extends Error {}

/** Any other error leaves the question open. */
export function findingFrom(error: unknown): Finding {
  if (error instanceof Mismatch) return { state: 'failed', label: 'Does not match', reason: error.message };
  const reason = error instanceof UserError ? error.message : `The check could not run (${String(error)}).`;
  return { state: 'unchecked', label: 'Not checked', reason };
}
