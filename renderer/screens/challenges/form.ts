import { decimal } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { plainDigits } from '../../../shared/presentation/typed-numbers.ts';

export function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

export function typedText(text: string, name: string): string {
  if (text.trim() === '') throw new UserError(`Fill in ${name}.`);
  return text.trim();
}

/** A comma could part thousands or decimals, so it is refused. */
export function typedDecimal(text: string, name: string): string {
  const digits = plainDigits(typedText(text, name))
    .replace('−', '-')
    .replace(/^(-?)\./, '$10.');
  if (decimal.safeParse(digits).success) return digits;
  throw new UserError(`Write ${name} as a plain number, such as 1303.9.`);
}
