import type { Price } from '../../../shared/contract/forecasters.ts';
import type { Call, Exchange } from './call.ts';

/** What a server's chat template adds around the messages, at the very most. */
const TEMPLATE_TOKENS = 600;

export function costOf(price: Price, inputTokens: number, outputTokens: number): number {
  return (inputTokens * price.inputPerMillion + outputTokens * price.outputPerMillion) / 1e6 + (price.perCall ?? 0);
}

/** No tokenizer makes more than one token of a byte. An agent's /predict has no tokens, and costs its price per call. */
export function worstCase(price: Price | null, call: Call): number | null {
  if (!price) return null;
  if ('predict' in call) return costOf(price, 0, 0);
  const bytes = Buffer.byteLength(
    call.messages.map(({ content }) => content).join('') + JSON.stringify(call.schema ?? ''),
  );
  return costOf(price, bytes + TEMPLATE_TOKENS, call.maxOutputTokens);
}

/** What a call is known to have cost, or null. */
export function billOf(price: Price | null, { failure, inputTokens, outputTokens }: Exchange): number | null {
  if (!price) return null;
  if (failure && !failure.mayBeBilled) return 0;
  if (inputTokens !== undefined && outputTokens !== undefined) return costOf(price, inputTokens, outputTokens);
  const isFlat = price.inputPerMillion === 0 && price.outputPerMillion === 0;
  return isFlat && !(failure && price.perCall) ? costOf(price, 0, 0) : null;
}
