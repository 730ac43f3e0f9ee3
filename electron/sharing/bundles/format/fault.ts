import type { BundlePart, BundleProblem } from '../../../../shared/contract/bundles.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import { nestsTooDeep, TOO_DEEP } from '../../../../shared/model/nesting.ts';

/** Something wrong inside a bundle that could be read. Verifying reports it; any other error refuses the file. */
export class Fault extends UserError {
  readonly problem: BundleProblem;

  constructor(part: BundlePart, message: string, seq: number | null = null) {
    super(message);
    this.problem = { part, seq, message };
  }
}

export function badEntry(seq: number, fault: string): Fault {
  return new Fault('entries', `Entry ${seq} ${fault}`, seq);
}

/** Undefined for a text that is not JSON, which no schema then accepts. */
export function parseJson(text: string): unknown {
  if (nestsTooDeep(text)) throw new UserError(`A file in the bundle ${TOO_DEEP}.`);
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
