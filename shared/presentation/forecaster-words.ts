import type { ConfiguredForecaster } from '../contract/forecasters.ts';

/** As it was given, never rounded. The two prices of tokens are for a million. */
export function priceInWords({ price }: ConfiguredForecaster): string {
  if (!price) return 'unknown';
  const { inputPerMillion: input, outputPerMillion: output, perCall } = price;
  const parts = [input + output > 0 && `$${input} in, $${output} out`, perCall && `$${perCall} a call`];
  return parts.filter(Boolean).join(' + ') || 'free';
}
