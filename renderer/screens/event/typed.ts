import type { EventDetail } from '../../../shared/contract/events.ts';
import { readTypedPercent, spellPercent } from '../../../shared/presentation/typed-numbers.ts';
import type { Typed } from '../challenges/form.ts';

export function statedIn(typed: Typed): { market: string; probability: number }[] {
  return [...typed].flatMap(([market, text]) => {
    const probability = readTypedPercent(text);
    return probability === null ? [] : { market, probability };
  });
}

/** NaN if anything typed is no percentage. */
export function totalOf(typed: Typed): number {
  return statedIn(typed).reduce((sum, { probability }) => sum + probability, 0);
}

/** The ids of the markets that are still undecided and have nothing typed. */
export function blanksIn({ markets }: EventDetail, typed: Typed): string[] {
  return markets
    .filter(({ id, result, isDropped }) => !isDropped && result === null && !typed.get(id)?.trim())
    .map(({ id }) => id);
}

function spellRounded(probability: number): string {
  return spellPercent(Number(probability.toPrecision(5)));
}

export function rescaled(typed: Typed): Typed {
  const total = totalOf(typed);
  return new Map(statedIn(typed).map(({ market, probability }) => [market, spellRounded(probability / total)]));
}

/** With what is left of 100% shared evenly among the blanks. */
export function sharedOut(typed: Typed, blanks: string[]): Typed {
  const share = spellRounded((1 - totalOf(typed)) / blanks.length);
  return new Map([...typed, ...blanks.map((id) => [id, share] as const)]);
}
