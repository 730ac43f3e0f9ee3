/**
 * The mean, over the cuts between ordered categories, of (probability below the cut − whether it fell below)².
 * From 0 to 1; lower is better. [0.2, 0.5, 0.3] on the second category gives (0.04 + 0.09)/2 = 0.065.
 */
export function rankedProbability(probabilities: number[], happened: number): number {
  let below = 0;
  let total = 0;
  for (const [category, probability] of probabilities.slice(0, -1).entries()) {
    below += probability;
    total += (below - Number(happened <= category)) ** 2;
  }
  return total / (probabilities.length - 1);
}
