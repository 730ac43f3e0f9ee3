import { arenaSettings, type ArenaSettings } from '../../../shared/contract/arenas.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { arenaId } from '../../ledger/queries/arenas.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Model, unpricedIn } from '../calls/model.ts';
import type { Budget } from '../calls/spend.ts';
import { getActiveModel } from '../forecasters/configured.ts';

export interface ArenaRow {
  id: number;
  name: string;
  settings: ArenaSettings;
  paused: boolean;
  createdAt: number;
  intakeAt: number;
  intakeSetbacks: number;
  spentUntil: number;
}

/** One arena's part of a pass. */
export interface Turn {
  deps: Dependencies;
  arena: ArenaRow;
  signal?: AbortSignal;
  /** A search that is under way may be paid for, so it goes on until this aborts. */
  dropCalls?: AbortSignal;
  /** No pass will follow soon, so nothing may be left to wait for one. */
  isOnce?: boolean;
}

export function readArenas(db: Reader): ArenaRow[] {
  const sql = `SELECT id, name, settings, paused, created_at AS createdAt, intake_at AS intakeAt,
    intake_setbacks AS intakeSetbacks, spent_until AS spentUntil FROM arenas ORDER BY id`;
  return db
    .all<Omit<ArenaRow, 'settings' | 'paused'> & { settings: string; paused: number }>(sql)
    .map((row) => ({ ...row, settings: arenaSettings.parse(JSON.parse(row.settings)), paused: row.paused === 1 }));
}

export function arenaNamed(db: Reader, name: string): ArenaRow {
  const id = arenaId(db, name);
  return required(
    readArenas(db).find((arena) => arena.id === id),
    'arena',
  );
}

/** The arena as it is now, unless it has been paused or removed: the user may do either while a pass waits. */
export function ifStillOn(db: Reader, { id }: ArenaRow): ArenaRow | undefined {
  return readArenas(db).find((arena) => arena.id === id && !arena.paused);
}

export function budgetOf({ id, settings }: ArenaRow): Budget {
  return { name: `arena ${id}`, dailyUsd: settings.dailyBudgetUsd };
}

interface Roster {
  models: Model[];
  /** Why the others cannot be asked under a budget. */
  problems: string[];
}

export function rosterOf(ledger: Ledger, forecasters: string[]): Roster {
  const roster: Roster = { models: [], problems: [] };
  for (const name of new Set(forecasters)) {
    try {
      const model = getActiveModel(ledger, name);
      const unpriced = unpricedIn(model);
      if (!unpriced) roster.models.push(model);
      else
        roster.problems.push(
          `The price of "${unpriced.name}" is unknown, so a budget cannot hold. Set it (0 if it is free).`,
        );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      roster.problems.push(error.message);
    }
  }
  return roster;
}
