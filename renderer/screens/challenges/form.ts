import { useState } from 'react';
import { decimal } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { plainDigits } from '../../../shared/presentation/typed-numbers.ts';

/** Gives the value and change handler of one of a form's fields. */
export type Bind<Form> = <Name extends keyof Form>(
  name: Name,
) => { value: Form[Name]; onChange: (value: Form[Name]) => void };

export function useForm<Form>(initial: () => Form): [Form, Bind<Form>] {
  const [form, setForm] = useState(initial);
  return [
    form,
    (name) => ({ value: form[name], onChange: (value) => setForm((last) => ({ ...last, [name]: value })) }),
  ];
}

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

/** What a form says, or what it still lacks. */
export function attempt<Value>(
  read: () => Value,
): { value: Value; lacks?: undefined } | { value?: undefined; lacks: string } {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof UserError) return { lacks: error.message };
    throw error;
  }
}
