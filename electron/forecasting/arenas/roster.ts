import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Model } from '../calls/model.ts';
import { getActiveModel } from '../forecasters/configured.ts';

export interface Roster {
  models: Model[];
  /** Why the others cannot be asked under a budget. */
  problems: string[];
}

export function rosterOf(ledger: Ledger, forecasters: string[]): Roster {
  const roster: Roster = { models: [], problems: [] };
  for (const name of new Set(forecasters)) {
    try {
      const model = getActiveModel(ledger, name);
      if (model.options.price) roster.models.push(model);
      else
        roster.problems.push(`The price of "${name}" is unknown, so a budget cannot hold. Set it (0 if it is free).`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      roster.problems.push(error.message);
    }
  }
  return roster;
}
