export interface PositionResult {
  beliefUsd: number;
  priceUsd: number;
  totalUsd: number;
}

/**
 * A stake buys stake/price contracts, each of which pays `paid`. Had they been bought at the mid price they would have
 * earned contracts × (paid − mid): that is the belief. The rest, contracts × (mid − price), is the price.
 * $60 at 0.60 with a mid of 0.58 that pays 1 gives +42 for the belief and −2 for the price, +40 in all.
 */
export function positionResult(
  { stakeUsd, price, mid }: { stakeUsd: number; price: number; mid: number },
  paid: number,
): PositionResult {
  const contracts = stakeUsd / price;
  return {
    beliefUsd: contracts * (paid - mid),
    priceUsd: contracts * (mid - price),
    totalUsd: contracts * paid - stakeUsd,
  };
}
