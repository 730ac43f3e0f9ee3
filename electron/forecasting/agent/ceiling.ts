import type { Price } from '../../../shared/contract/forecasters.ts';
import { type ModelSettings, stepsOf } from '../../../shared/model/forecaster.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import type { Reader } from '../../ledger/sql.ts';
import { costOf, worstRelayed } from '../calls/spend.ts';
import { LONGEST_QUOTE } from '../forecasters/converse.ts';
import { askedIn, type Brief } from '../prompts/brief.ts';
import { estimateTokens, limitFor } from '../prompts/fit.ts';
import { renderPrompt } from '../prompts/render.ts';
import { replySchema } from '../replies/forms.ts';
import { type EngineId, mayCharge, readResearchSettings } from '../tools/search/settings.ts';
import { NOTES_BYTES } from './notes.ts';
import { replyTokens } from './prompt.ts';

/** The instructions and the tools, as tools or as a schema with its addresses, and the wording of a problem. */
const TOOLS_BYTES = 9000;
/** What a step adds to the question, at most. */
export const STEP_BYTES = NOTES_BYTES + TOOLS_BYTES;

/** Of one trial: its steps, the reply that shows that tool calling does not work, the answer and its repair. */
export function mostCalls(settings: ModelSettings): number {
  return stepsOf(settings) + 3;
}

/** An agent chooses how often to search, so it gets no back end whose fee neither an estimate nor a cap could count. */
export function unpricedBackEnds(db: Reader): EngineId[] {
  const { backEnds, fees = {} } = readResearchSettings(db);
  return backEnds.filter(mayCharge).filter((id) => fees[id] === undefined);
}

/** The most that one live trial's searches cost. A backtest asks no service that charges. */
export function mostFees(db: Reader, settings: ModelSettings): number {
  const { backEnds, fees = {} } = readResearchSettings(db);
  return stepsOf(settings) * sumOf(backEnds.filter(mayCharge).map((id) => fees[id] ?? 0));
}

/**
 * What one trial's model calls cost. The least is one step and the answer. The most is the sum of all that the queue
 * could reserve for it. `unseenBytes` is what a context still to be gathered may add.
 */
export function trialCost(
  settings: ModelSettings,
  price: Price,
  template: string,
  brief: Brief,
  unseenBytes = 0,
): { low: number; high: number } {
  const question = renderPrompt(template, brief);
  const schema = JSON.stringify(replySchema(askedIn(brief)));
  const bytes = Buffer.byteLength(question + schema) + unseenBytes + STEP_BYTES;
  const limit = limitFor(settings, replyTokens(brief));
  const withQuote = bytes + 3 * LONGEST_QUOTE;
  const least = Math.min(estimateTokens(question), settings.contextTokens ?? Infinity) / 2;
  return {
    low: 2 * costOf(price, least, Math.min(limit, replyTokens(brief) / 8)),
    high: (mostCalls(settings) - 1) * worstRelayed(price, bytes, limit) + worstRelayed(price, withQuote, limit),
  };
}
