import type { ArenaSettings } from '../../../shared/contract/arenas.ts';
import { formatUsd } from '../../../shared/model/format.ts';
import { DAY } from '../../../shared/model/time.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { mostCalls, mostFees, STEP_BYTES } from '../agent/ceiling.ts';
import type { Model } from '../calls/model.ts';
import { budgetUsed, keptForChallenges, ROUNDING_USD, saveBudget } from '../calls/spend.ts';
import { missingKey } from '../forecasters/keys.ts';
import { ceilingOf, QUESTION_BYTES, SOURCE_BYTES } from '../jobs/ceiling.ts';
import { mostQueries } from '../research/estimate.ts';
import { searchFees } from '../tools/fees.ts';
import { readResearchSettings } from '../tools/search/settings.ts';
import { noteActivity } from './activity.ts';
import { type ArenaRow, budgetOf, rosterOf, type Turn } from './store.ts';
import { dueAt, readArenaEvents, startOfDay } from './timing.ts';

const ANSWER_TOKENS = 500;

/** What is reserved for one call about a round that has yet to get its sources. */
export function callCeiling(db: Reader, { gatherNews }: ArenaSettings, model: Model): number {
  const sources = gatherNews ? readResearchSettings(db).maxSources : 0;
  const notes = model.settings.agent ? STEP_BYTES : 0;
  return ceilingOf(model, QUESTION_BYTES + sources * SOURCE_BYTES + notes, ANSWER_TOKENS) ?? Infinity;
}

/** The same for all the calls of one forecast: its samples, and an agent's steps with their fees. */
export function forecastCeiling(db: Reader, arena: ArenaSettings, model: Model): number {
  const { settings } = model;
  const call = callCeiling(db, arena, model);
  return (settings.samples ?? 1) * (settings.agent ? mostCalls(settings) * call + mostFees(db, settings) : call);
}

export function roundFees(deps: Dependencies, { gatherNews }: ArenaSettings): number {
  return gatherNews ? searchFees(deps).perQueryUsd * mostQueries(deps.ledger.db) : 0;
}

/** Those that this process can ask. */
export function askableIn(deps: Dependencies, { forecasters }: ArenaSettings): Model[] {
  return rosterOf(deps.ledger, forecasters).models.filter((model) => missingKey(deps, model) === null);
}

export function resumeCapped(db: Writer, arena: ArenaRow): void {
  db.run("UPDATE runs SET state = 'running', note = NULL WHERE budget = ? AND state = 'capped'", budgetOf(arena).name);
}

/**
 * A challenge is asked once, and often at the end of the day, so markets must leave what today's could cost. Calls
 * seldom come near their worst case, whose sum would leave markets nothing, so half of the budget or one call will do.
 */
export async function keepForChallenges({ deps, arena }: Turn): Promise<void> {
  const { ledger } = deps;
  const { db } = ledger;
  const { settings } = arena;
  const now = ledger.now();
  const underWay = `SELECT event FROM arena_rounds WHERE arena = ? AND step IN ('taken', 'queued')`;
  const begun = new Set(db.column<string>(underWay, arena.id));
  const today = readArenaEvents(db, arena).filter(
    (event) =>
      event.frozen && (begun.has(event.key) || (dueAt(db, arena, event, now) ?? Infinity) < startOfDay(now) + DAY),
  );
  const calls = rosterOf(ledger, settings.forecasters)
    .models.map((model) => ({ usd: callCeiling(db, settings, model), whole: forecastCeiling(db, settings, model) }))
    .filter(({ usd }) => usd <= settings.dailyBudgetUsd);
  const fees = today.length && roundFees(deps, settings);
  const worst = today.length * (fees + sumOf(calls.map(({ whole }) => whole)));
  const budget = budgetOf(arena);
  const kept = Math.min(worst, Math.max(budget.dailyUsd / 2, ...calls.map(({ usd }) => fees + usd)));
  const keptBefore = keptForChallenges(db, budget.name);
  if (kept === keptBefore) return;
  await ledger.write((tx) => {
    // The user may have changed the budget meanwhile, which saved it.
    if (!tx.get('SELECT 1 FROM budgets WHERE name = ?', budget.name)) saveBudget(tx, budget);
    tx.run('UPDATE budgets SET challenges_usd = ? WHERE name = ?', kept, budget.name);
    if (kept > keptBefore) return;
    // What the challenges have left goes back to markets.
    tx.run('UPDATE arenas SET spent_until = 0 WHERE id = ?', arena.id);
    resumeCapped(tx, arena);
  });
}

/** The most that a round's search may cost, or why the round could not be asked after it. Null while that is open. */
type Allowance = { usd: number } | { reason: string } | null;

/** A search must leave room for one call at least, beside the calls of earlier rounds that have yet to end. */
export function searchAllowance(deps: Dependencies, arena: ArenaRow, isChallenge: boolean): Allowance {
  const { db } = deps.ledger;
  const { settings } = arena;
  const { name, dailyUsd } = budgetOf(arena);
  const models = askableIn(deps, settings);
  if (models.length === 0) return null;
  const cheapest = Math.min(...models.map((model) => callCeiling(db, settings, model)));
  const sql = `SELECT count(*) FROM runs CROSS JOIN jobs ON run = runs.id
    WHERE runs.state = 'running' AND budget = ? AND jobs.state = 'queued' AND forecaster = ?`;
  const queued = sumOf(
    models.map((model) => (db.column(sql, name, model.seq)[0] ?? 0) * callCeiling(db, settings, model)),
  );
  const used = budgetUsed(db, name, deps.ledger.now());
  const left = Math.max(0, dailyUsd - used.usd - (isChallenge ? 0 : keptForChallenges(db, name)));
  const fees = roundFees(deps, settings);
  const usd = left - queued - cheapest;
  if (usd + ROUNDING_USD >= fees) return { usd: Math.max(usd, fees) };
  if (queued + used.reservedUsd > 0) return null;
  const needs = `A search and one call could cost up to ${formatUsd(fees + cheapest)}`;
  return { reason: `${needs}, and ${formatUsd(left)} is left of today's budget, so nothing was searched.` };
}

/** A call that is refused while most of the budget is left is too dear by itself, and must not hold up cheaper ones. */
export function noteCap(db: Writer, arena: ArenaRow, event: string, reason: string, now: number): void {
  const { name, dailyUsd } = budgetOf(arena);
  const kept = keptForChallenges(db, name);
  if (budgetUsed(db, name, now).usd + kept < dailyUsd / 2)
    return noteActivity(db, arena.id, now, { kind: 'fault', event, message: reason });
  db.run('UPDATE arenas SET spent_until = ? WHERE id = ?', startOfDay(now) + DAY, arena.id);
  const rest =
    kept > 0
      ? `, beside ${formatUsd(kept)} that is kept for challenges. Rounds wait for what those leave, or`
      : '. Rounds wait';
  const message = `Today's budget of ${formatUsd(dailyUsd)} covers no more calls${rest} for the next UTC day.`;
  noteActivity(db, arena.id, now, { kind: 'note', message });
}
