import { UserError } from '../../shared/model/errors.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { ModelCall } from './calls/call.ts';
import { billOf, worstCase } from './calls/cost.ts';
import { sendCall } from './calls/send.ts';
import { type Budget, recordAttempt, refusalOf, reserve, saveBudget } from './calls/spend.ts';
import { getActiveModel } from './forecasters/configured.ts';
import { findKey, missingKey } from './forecasters/keys.ts';

const DEFAULT_REPLY_TOKENS = 4000;

export interface ModelQuestion {
  /** The name of a configured model. */
  forecaster: string;
  /** Put outside text in it through `fence`. */
  text: string;
  /** The id of the round entry that the call serves. */
  round?: string;
  maxOutputTokens?: number;
  budget?: Budget;
  signal?: AbortSignal;
}

export interface ModelReply {
  text: string;
  /** The entry of the forecaster version that answered. */
  forecaster: string;
  attempt: string;
  costUsd: number | null;
}

/** One call for research, recorded as an attempt whatever comes of it. A failure or a spent budget is a `UserError`. */
export async function askModel(deps: Dependencies, question: ModelQuestion): Promise<ModelReply> {
  const { ledger } = deps;
  const { text, round, budget, signal } = question;
  const model = getActiveModel(ledger, question.forecaster);
  const { name, settings, options } = model;
  if (settings.provider === 'prophet-agent') throw new UserError(`"${name}" is an agent, which only forecasts.`);
  const lack = missingKey(deps, model);
  if (lack) throw new UserError(lack);
  const call: ModelCall = {
    messages: [{ role: 'user', content: text.toWellFormed() }],
    maxOutputTokens: question.maxOutputTokens ?? settings.maxOutputTokens ?? DEFAULT_REPLY_TOKENS,
  };
  const reservation = await ledger.write((tx) => {
    if (budget) saveBudget(tx, budget);
    const payer = { run: null, maxUsd: null, budget: budget?.name ?? null };
    const worstUsd = worstCase(options.price, call);
    const refusal = refusalOf(tx, payer, name, worstUsd, ledger.now());
    if (refusal) throw new UserError(refusal.reason);
    return reserve(tx, payer, null, worstUsd, ledger.now());
  });
  const exchange = await sendCall(deps, model, findKey(deps, model), call, signal);
  const error = exchange.failure?.message ?? (exchange.text.trim() ? undefined : 'The reply is empty.');
  const about = { purpose: 'research', round, error } as const;
  const written = ledger.stamp();
  const attempt = await ledger.write((tx) => recordAttempt(tx, { reservation, model, exchange, written, about }));
  signal?.throwIfAborted();
  if (error) throw new UserError(`"${name}" failed. ${error}`);
  return { text: exchange.text, forecaster: model.id, attempt, costUsd: billOf(options.price, exchange) };
}
