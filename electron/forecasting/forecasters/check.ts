import type { ForecasterDraft, TestResult } from '../../../shared/contract/forecasters.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { billOf } from '../calls/cost.ts';
import { sendCall } from '../calls/send.ts';
import { NEW_DIALOGUE } from '../dialogue/state.ts';
import { advance, nextTurn } from '../dialogue/turns.ts';
import { askedMarkets, type Brief } from '../prompts/brief.ts';
import { BUILT_IN_TEMPLATE } from '../prompts/built-in.ts';
import { getModel } from './configured.ts';
import { findKey, missingKey } from './keys.ts';
import { setupFrom } from './save.ts';

const SHOWN_CHARACTERS = 2000;

function coinToss(now: number): Brief {
  const markets = ['Heads', 'Tails'].map((label) => ({ id: label, label }));
  const title = 'Which side will a fair coin show when it is tossed tomorrow?';
  const terms = { event: 'test:coin-toss', title, markets, structure: 'exclusive' } as const;
  return { terms, today: toInstant(now), markets: askedMarkets(markets), quotes: null, sources: null };
}

/** Asks about a coin toss just as a run would, but with no retry and no record. */
export async function checkModel(
  deps: Dependencies,
  draft: Omit<ForecasterDraft, 'settings'> & Partial<ForecasterDraft>,
  signal?: AbortSignal,
): Promise<TestResult> {
  const setup = setupFrom(deps, { ...draft, settings: draft.settings ?? getModel(deps.ledger, draft.name).settings });
  const result: TestResult = { ok: false, message: '', reply: null, servedModel: null, latencyMs: 0, costUsd: 0 };
  const lack = draft.key ? null : missingKey(deps, setup);
  if (lack) return { ...result, message: lack };

  const now = deps.clock.now();
  const topic = { settings: setup.settings, brief: coinToss(now), template: BUILT_IN_TEMPLATE };
  for (let dialogue = NEW_DIALOGUE; ; ) {
    const turn = nextTurn(topic, dialogue, now);
    const exchange = await sendCall(deps, setup, draft.key ?? findKey(deps, setup), turn.call, signal);
    const cost = billOf(setup.options.price, exchange);
    result.costUsd = cost === null || result.costUsd === null ? null : result.costUsd + cost;
    result.latencyMs += exchange.latencyMs;
    result.servedModel = exchange.servedModel ?? null;
    result.reply = (exchange.text || exchange.reply)?.slice(0, SHOWN_CHARACTERS).toWellFormed() ?? null;
    const { outcome, dialogue: next } = advance(topic, dialogue, turn, exchange);
    if (outcome.next === 'fail') return { ...result, message: outcome.reason };
    if (outcome.next === 'answer') {
      const message = `It answered a test question${turn.purpose === 'repair' ? ', after one repair' : ''}.`;
      return { ...result, ok: outcome.note === null, message: outcome.note ?? message };
    }
    dialogue = next;
  }
}
