import type { Outcome } from '../../../../shared/model/resolution.ts';
import { plainDigits } from '../../../../shared/presentation/typed-numbers.ts';
import { BadRow, quoted } from '../notes.ts';
import { isMissing } from './cells.ts';
import { fromPercent, parseNumeral } from './numbers.ts';

export type Verdict = Pick<Outcome, 'result' | 'payout'>;

const YES = /^(yes|y|true|t|是|ja|wahr|oui|vrai|s[ií]|verdadero)$/;
const NO = /^(no|n|false|f|否|不是|nein|falsch|non|faux|falso)$/;
const VOID = /^(void|voided|ambiguous|annulled|cancel|cancell?ed|invalid|无效|作废)$/;
const OPEN = /^(open|pending|unresolved|unknown|tbd|\?|未知|待定)$/;

/** Undefined while the market is unresolved. */
export function parseOutcome(cell: string, column: string): Verdict | undefined {
  const text = plainDigits(cell.trim()).toLowerCase();
  if (isMissing(text) || OPEN.test(text)) return undefined;
  if (VOID.test(text)) return { result: 'void' };
  const numeral = parseNumeral(text);
  const payout = numeral?.unit === 'percent' ? fromPercent(numeral.value) : numeral?.value;
  if (payout === 1 || YES.test(text)) return { result: 'yes' };
  if (payout === 0 || NO.test(text)) return { result: 'no' };
  if (payout !== undefined && payout > 0 && payout < 1) return { result: 'void', payout };
  throw new BadRow(
    `${quoted(cell.trim())} is not an outcome. Write yes or 1, no or 0, void, or nothing while it is open.`,
    { column },
  );
}
