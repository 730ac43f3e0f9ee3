import { required } from '../../../shared/model/errors.ts';
import { formatUsd } from '../../../shared/model/format.ts';
import { DAY } from '../../../shared/model/time.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';

/** A cap for each UTC day, shared by every run and research call that names it. */
export interface Budget {
  name: string;
  dailyUsd: number;
}

/** Whose money a call spends. */
export interface Payer {
  run: number | null;
  maxUsd: number | null;
  budget: string | null;
}

const ROUNDING_USD = 1e-9;

export function saveBudget(db: Writer, { name, dailyUsd }: Budget): void {
  db.run('INSERT OR REPLACE INTO budgets VALUES (?, ?)', name, dailyUsd);
}

interface Used {
  /** Calls in flight included. */
  usd: number;
  reservedUsd: number;
}

const USED = "SELECT total(usd) AS usd, total(usd) FILTER (WHERE state = 'reserved') AS reservedUsd FROM calls";

/** What a budget has used on the UTC day of this time. */
export function budgetUsed(db: Reader, name: string, time: number): Used {
  const day = Math.floor(time / DAY) * DAY;
  const sql = `${USED} WHERE budget = ? AND sent_at >= ? AND sent_at < ?`;
  return required(db.get<Used>(sql, name, day, day + DAY), 'spend');
}

export function unknownPrice(name: string): string {
  return `The price of "${name}" is unknown, so a cap cannot hold. Set its price (0 if it is free), or go without a cap.`;
}

export interface Refusal {
  reason: string;
  /** The call would fit if those in flight turned out cheap enough. */
  mayPass: boolean;
}

/** Why a call with this worst case may not be sent now, or null if it may. */
export function refusalOf(
  db: Reader,
  payer: Payer,
  name: string,
  worstUsd: number | null,
  now: number,
): Refusal | null {
  const limits: (Used & { what: string; most: number })[] = [];
  if (payer.maxUsd !== null) {
    const sql = `${USED} WHERE run IN (SELECT id FROM runs WHERE id = ? OR study = (SELECT study FROM runs WHERE id = ?))`;
    const used = required(db.get<Used>(sql, payer.run, payer.run), 'spend');
    limits.push({ ...used, what: 'cap', most: payer.maxUsd });
  }
  if (payer.budget !== null) {
    const row = db.get<{ most: number }>('SELECT daily_usd AS most FROM budgets WHERE name = ?', payer.budget);
    limits.push({ ...budgetUsed(db, payer.budget, now), what: 'daily budget', ...required(row, 'budget') });
  }
  if (worstUsd === null) return limits.length > 0 ? { reason: unknownPrice(name), mayPass: false } : null;
  const passed = limits.find(({ usd, most }) => worstUsd > 0 && usd + worstUsd > most + ROUNDING_USD);
  if (!passed) return null;
  const { usd, reservedUsd, what, most } = passed;
  return {
    reason:
      `The next call to "${name}" could cost up to ${formatUsd(worstUsd)}, and ${formatUsd(usd)} ` +
      `of the ${what} of ${formatUsd(most)} is spent.`,
    mayPass: reservedUsd > 0 && usd - reservedUsd + worstUsd <= most + ROUNDING_USD,
  };
}

/** Books a call before it is sent, at its worst case. */
export function reserve(
  db: Writer,
  payer: Payer,
  job: number,
  call: { worstUsd: number | null; isTool: boolean },
  now: number,
): number {
  const sql = `INSERT INTO calls (run, job, budget, sent_at, state, usd, is_tool) VALUES (?, ?, ?, ?, 'reserved', ?, ?)
    RETURNING id`;
  const values = [payer.run, job, payer.budget, now, call.worstUsd, Number(call.isTool)];
  return required(db.get<{ id: number }>(sql, ...values), 'call').id;
}

/** Where the cost is not known, the worst case stands. */
export function settleReservation(db: Writer, id: number, costUsd: number | null): void {
  const sql = 'UPDATE calls SET state = ?, usd = coalesce(?, usd) WHERE id = ?';
  db.run(sql, costUsd === null ? 'assumed' : 'billed', costUsd, id);
}
