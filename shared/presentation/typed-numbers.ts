const DECIMAL = /^(\d+[.,]?\d*|[.,]\d+)$/;

/** Full-width digits and signs become plain ones. A raised or circled digit stays: 0.6² is a footnote, and not 0.62. */
export function plainDigits(text: string): string {
  return text.replace(/\P{No}+/gu, (run) => run.normalize('NFKC'));
}

/** A number typed into a form: null if nothing was typed, NaN if it is no number. "1,000" could be two, so it is none. */
export function readTyped(text: string, exponent: number = 0): number | null {
  const digits = plainDigits(text).trim();
  if (digits === '') return null;
  if (!DECIMAL.test(digits) || /^[1-9]\d{0,2},\d{3}$/.test(digits)) return Number.NaN;
  // Shifting the point in the text keeps 0.9% exactly 0.009.
  return Number(`${digits.replace(',', '.')}e${exponent}`);
}

/** A percentage typed into a form, as a probability: null if nothing was typed, NaN if it is not from 0 to 100. */
export function readTypedPercent(text: string): number | null {
  const probability = readTyped(plainDigits(text).replace(/(?<=\d)\s*%\s*$/, ''), -2);
  return probability !== null && probability > 1 ? Number.NaN : probability;
}

export function spellPercent(probability: number): string {
  return String(Number((probability * 100).toFixed(6)));
}
