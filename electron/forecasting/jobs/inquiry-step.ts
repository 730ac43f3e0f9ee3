import { UserError } from '../../../shared/model/errors.ts';
import { formatCount } from '../../../shared/model/format.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Exchange, ModelCall } from '../calls/call.ts';
import { type Dialogue, NEW_DIALOGUE } from '../dialogue/state.ts';
import { awaitingRepair, explainProblem, isTight, withRepair } from '../dialogue/turns.ts';
import type { Model } from '../forecasters/model.ts';
import { estimateTokens, limitFor } from '../prompts/fit.ts';
import { Unreadable } from '../replies/probabilities.ts';
import { type InquiryRow, type JobChange, readDialogue, writeDialogue } from './jobs.ts';
import type { Evidence, Inquiry, JobKind, Keep } from './kinds.ts';
import type { NextStep } from './step.ts';

/** Throws a `UserError` if it cannot fit, since a server may cut an overlong prompt without a word. */
export function callFor({ text, answerTokens }: Inquiry, { settings }: Model, dialogue = NEW_DIALOGUE): ModelCall {
  const { first, learnt } = dialogue;
  const tokens = estimateTokens(text);
  const maxOutputTokens = limitFor(settings, answerTokens);
  if (settings.contextTokens && tokens + maxOutputTokens > settings.contextTokens) {
    throw new UserError(
      `The question does not fit: it takes about ${formatCount(tokens)} tokens and the reply up to ` +
        `${formatCount(maxOutputTokens)}, but the context window is ${formatCount(settings.contextTokens)}.`,
    );
  }
  const repair = first && isTight(settings, tokens, first) ? { ...first, quote: '' } : first;
  return { messages: withRepair(text.toWellFormed(), repair), maxOutputTokens, viaChat: learnt.viaChat };
}

function readExchange(inquiry: Inquiry, exchange: Exchange): { keep?: Keep; error?: string } {
  if (exchange.failure) return { error: exchange.failure.message };
  try {
    return { keep: inquiry.read(exchange.text) };
  } catch (error) {
    if (error instanceof Unreadable) return { error: explainProblem(error.message, exchange) };
    throw error;
  }
}

/** The call is paid for, so its attempt stays even where its answer is refused. */
function keepOrFail(tx: Transaction, keep: Keep, evidence: Evidence): JobChange {
  tx.run('SAVEPOINT answer');
  try {
    keep(tx, evidence);
    return { state: 'done' };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    tx.run('ROLLBACK TO answer');
    return { state: 'failed', error: error.message };
  }
}

export function inquiryStep(db: Reader, kind: JobKind, job: InquiryRow, model: Model, now: number): NextStep {
  const inquiry = kind.prepare(db, { subject: job.subject, model }, now);
  if ('skip' in inquiry) return inquiry;
  const before = readDialogue(db, job);
  return {
    call: callFor(inquiry, model, before),
    land(tx, arrival) {
      const { exchange, written } = arrival;
      const { failure } = exchange;
      const { keep, error = '' } = readExchange(inquiry, exchange);
      const about = { purpose: kind.purpose, round: inquiry.round, error: error.toWellFormed() || undefined };
      const attempts = [...before.attempts, arrival.record(about)];
      const save = (change: Partial<Dialogue>): void => writeDialogue(tx, job, { ...before, attempts, ...change });
      if (failure) {
        const viaChat = failure.kind === 'absent' && model.settings.provider === 'openai' && !before.learnt.viaChat;
        if (failure.kind === 'overflow' || failure.kind === 'rejected') writeDialogue(tx, job, null);
        else save(failure.kind === 'absent' ? { learnt: { viaChat } } : {});
        return viaChat ? { state: 'queued' } : { failure };
      }
      if (!keep && !before.first) {
        save({ first: awaitingRepair(exchange.text, error, null) });
        return { state: 'queued' };
      }
      writeDialogue(tx, job, null);
      return keep ? keepOrFail(tx, keep, { attempts, written }) : { state: 'failed', error };
    },
  };
}
