import type { Attempt } from '../../../shared/model/attempt.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import { formatUsd } from '../../../shared/model/format.ts';
import { DAY } from '../../../shared/model/time.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import type { Model } from '../forecasters/model.ts';
import type { Exchange } from './call.ts';
import { billOf } from './cost.ts';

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

/** Books a call at its worst case before it is sent. One outside the queue has no lease, and so counts as lost until it ends. */
export function reserve(db: Writer, payer: Payer, job: number | null, worstUsd: number | null, now: number): number {
  const sql = 'INSERT INTO calls (run, job, budget, sent_at, state, usd) VALUES (?, ?, ?, ?, ?, ?) RETURNING id';
  const state = job === null ? 'assumed' : 'reserved';
  return required(db.get<{ id: number }>(sql, payer.run, job, payer.budget, now, state, worstUsd), 'call').id;
}

export interface FinishedCall {
  reservation: number;
  model: Model;
  exchange: Exchange;
  written: Stamp;
  about: Pick<Attempt, 'purpose' | 'round' | 'context' | 'prompt' | 'mode' | 'arm' | 'error'>;
}

/** Appends the attempt and settles its reservation. Where the cost is not known, the worst case stands. */
export function recordAttempt(tx: Transaction, { reservation, model, exchange, written, about }: FinishedCall): string {
  const { request, reply, servedModel, inputTokens, outputTokens, latencyMs } = exchange;
  const costUsd = billOf(model.options.price, exchange);
  const { id, seq } = tx.append('attempt', {
    ...about,
    forecaster: model.id,
    request: tx.putBlob(request, 'private'),
    reply: reply === undefined ? undefined : tx.putBlob(reply, 'private'),
    servedModel,
    inputTokens,
    outputTokens,
    costUsd: costUsd ?? undefined,
    latencyMs,
    written,
  });
  const state = costUsd === null ? 'assumed' : 'billed';
  tx.run(
    'UPDATE calls SET state = ?, usd = coalesce(?, usd), attempt = ? WHERE id = ?',
    state,
    costUsd,
    seq,
    reservation,
  );
  return id;
}
