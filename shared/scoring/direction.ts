/**
 * 50 + 50c if the call is right and 50 − 50c if it is wrong, from 0 to 100; higher is better. Right at 0.8 gives 90.
 * It is not a proper score: whoever is right more often than not does best by claiming certainty.
 */
export function directionPoints(confidence: number, isRight: boolean): number {
  return 50 + (isRight ? 50 : -50) * confidence;
}
