import { withoutOverrides } from '../model/overrides.ts';
import type { Result } from '../model/resolution.ts';

const NAMED_WINNERS = 3;

/** How a resolved event came out, in a few words. */
export function resultInWords(markets: { label: string; result: Result | null }[]): string {
  if (markets.every(({ result }) => result === 'void')) return 'Void, and not scored';
  const winners = markets.filter(({ result }) => result === 'yes').map(({ label }) => withoutOverrides(label));
  if (markets.length === 1) return winners.length > 0 ? 'Yes' : 'No';
  if (winners.length === 0) return 'No market resolved Yes';
  if (winners.length > NAMED_WINNERS) return `Yes on ${winners.length} of ${markets.length} markets`;
  return `Yes: ${winners.join(', ')}`;
}
