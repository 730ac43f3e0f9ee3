/** Beyond this many deviations, the tails are below what a double can hold beside 1. */
const FAR = 9;

function density(z: number): number {
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
}

/** 2Φ(z) − 1 = 2φ(z)·(z + z³/3 + z⁵/15 + …). The terms share a sign, so nothing cancels. */
function centralMass(z: number): number {
  if (Math.abs(z) > FAR) return Math.sign(z);
  let sum = 0;
  for (let term = z, odd = 3; Math.abs(term) > Math.abs(sum) * Number.EPSILON; odd += 2) {
    sum += term;
    term *= (z * z) / odd;
  }
  return 2 * density(z) * sum;
}

/** The value below which this share of a standard normal lies, by Newton's method. 0.975 gives 1.959964. */
export function normalQuantile(share: number): number {
  let z = 0;
  for (let step = 1; Math.abs(step) > 1e-10; z -= step) step = ((1 + centralMass(z)) / 2 - share) / density(z);
  return z;
}

/**
 * The continuous ranked probability score of a normal forecast, s·[z(2Φ(z) − 1) + 2φ(z) − 1/√π] with z = (x − m)/s.
 * It is in the unit of x, from 0 up; lower is better. (0, 1) on x = 0 gives 0.233695.
 */
export function normalCrps(mean: number, deviation: number, observed: number): number {
  const miss = observed - mean;
  const z = miss / deviation;
  return miss * centralMass(z) + deviation * (2 * density(z) - 1 / Math.sqrt(Math.PI));
}

/** The CRPS of the samples' own distribution, E|X − x| − ½·E|X − X′|. Samples 1 and 3 on x = 2 give 0.5. */
export function empiricalCrps(samples: number[], observed: number): number {
  const count = samples.length;
  const misses = samples.map((sample) => sample - observed).sort((a, b) => a - b);
  // This form adds only terms of one sign, so large values lose no digits.
  const total = misses.reduce((sum, miss, rank) => sum + miss * ((miss > 0 ? count : 0) - rank - 0.5), 0);
  return (2 * total) / count ** 2;
}

/** 100 × 2^(−CRPS/scale), from 0 to 100; higher is better. A CRPS equal to the scale gives 50. */
export function crpsPoints(crps: number, scale: number): number {
  return 100 * 2 ** (-crps / scale);
}
