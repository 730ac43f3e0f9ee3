import type { Unit } from '../../../../shared/contract/imports.ts';
import { plainDigits } from '../../../../shared/presentation/typed-numbers.ts';
import type { FinalResult } from '../../../../shared/venues/venue.ts';
import { BadRow, type Notes, type Place, quoted } from '../../../platform/reading/notes.ts';
import { isMissing } from '../../../platform/reading/cells.ts';

const PLAIN = /^\d*\.?\d+$/;
const NUMERAL = /^\+?(\$?)\s*(-?(?:\d+[.,]?\d*|[.,]\d+))(?:e([+-]?\d{1,3}))?\s*([%¢]?)$/i;

interface Numeral {
  /** As written, with no regard to a percent sign. */
  value: number;
  /** The unit that the cell itself states. */
  unit: Unit | null;
}

const EXACT_DIGITS = 15;
const [ZERO, POINT] = ['0'.charCodeAt(0), '.'.charCodeAt(0)];

/**
 * Reads a bare decimal of few digits, as nearly every cell is, or gives NaN. Its digits and its power of ten are both
 * exact doubles, so their quotient is the very number that `Number` gives.
 */
function shortDecimal(text: string): number {
  if (text.length === 0 || text.length > EXACT_DIGITS) return Number.NaN;
  let digits = 0;
  let scale = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= ZERO && code <= ZERO + 9) {
      digits = digits * 10 + (code - ZERO);
      scale *= 10;
    } else if (code === POINT && scale === 0) scale = 1;
    else return Number.NaN;
  }
  return scale === 1 ? Number.NaN : digits / (scale || 1);
}

/** A comma is a decimal comma: nothing that is read here reaches a thousand. */
export function parseNumeral(text: string): Numeral | null {
  const short = shortDecimal(text);
  if (!Number.isNaN(short)) return { value: short, unit: null };
  if (text.length < 400 && PLAIN.test(text)) return { value: Number(text), unit: null };
  const match = NUMERAL.exec(plainDigits(text.slice(0, 400)).replace('−', '-'));
  if (!match || text.length >= 400) return null;
  const [, dollar, digits = '', exponent = '0', sign] = match;
  if (dollar && sign) return null;
  return {
    value: Number(`${digits.replace(',', '.')}e${exponent}`) + 0,
    unit: sign ? 'percent' : dollar ? 'fraction' : null,
  };
}

/** Moves the decimal point, so that 62.1% is the very number that 0.621 is. Dividing can miss it by a bit. */
export function fromPercent(value: number): number {
  if (Number.isInteger(value)) return value / 100;
  const [digits, exponent] = value.toExponential().split('e');
  return Number(`${digits}e${Number(exponent) - 2}`);
}

/** Reads one column of probabilities or prices in one unit, and gathers what its cells say of that unit. */
export class ShareColumn {
  unit: Unit;
  private readonly isChosen: boolean;
  readonly header: string;
  private readonly saysPercent: boolean;
  private seen: Partial<
    Record<'belowOne' | 'one' | 'aboveOne' | 'aboveTwo' | 'marked', { row: number; text: string }>
  > = {};
  private counts = { belowOne: 0, one: 0, aboveOne: 0 };

  constructor(header: string, chosen: Unit | undefined) {
    this.header = header;
    this.saysPercent = /[%％¢]|percent|pct|cents|0\s*[-–]\s*100/i.test(header);
    this.isChosen = chosen !== undefined;
    this.unit = chosen ?? 'fraction';
  }

  /** Call it before each pass over the column. */
  restart(): void {
    this.seen = {};
    this.counts = { belowOne: 0, one: 0, aboveOne: 0 };
  }

  read(cell: string, row: number): number | undefined {
    // Nearly every cell is one more bare fraction, which says nothing new of the unit.
    const bare = this.unit === 'fraction' && this.seen.belowOne ? shortDecimal(cell) : Number.NaN;
    if (!(bare > 0 && bare < 1)) return this.readAny(cell.trim(), row);
    this.counts.belowOne += 1;
    return bare;
  }

  private readAny(text: string, row: number): number | undefined {
    const numeral = parseNumeral(text);
    if (!numeral && isMissing(text)) return undefined;
    if (!numeral) throw new BadRow(`${quoted(text)} is not a number.`, { column: this.header });
    const { value, unit } = numeral;
    if (unit === 'percent') this.seen.marked ??= { row, text };
    else if (unit === null && value > 0 && value <= 100) {
      const size = value < 1 ? 'belowOne' : value === 1 ? 'one' : 'aboveOne';
      this.seen[size] ??= { row, text };
      this.counts[size] += 1;
      if (value > 2) this.seen.aboveTwo ??= { row, text };
    }
    const isPercent = (unit ?? this.unit) === 'percent';
    const share = isPercent ? fromPercent(value) : value;
    if (share >= 0 && share <= 1) return share;
    const hint = !isPercent && value > 1 && value <= 100 ? ' If the column is percent, set its unit.' : '';
    throw new BadRow(`${quoted(text)} is not between 0 and ${isPercent ? '100%' : '1'}.${hint}`, {
      column: this.header,
    });
  }

  /** Why the cells so far leave the unit open, if they do. */
  private doubt(): [message: string, row: number] | undefined {
    if (this.isChosen || this.hasSlips()) return undefined;
    const { belowOne, one, aboveOne, aboveTwo, marked } = this.seen;
    const small = belowOne ?? (aboveTwo ? undefined : one);
    const large = aboveOne ?? marked;
    if (this.saysPercent) {
      if (!small || large) return undefined;
      const message = `The header says percent, but no value is above 1: ${quoted(small.text)} may be a percentage or a fraction.`;
      return [message, small.row];
    }
    if (small && large) {
      const message = `${quoted(large.text)} can only be a percentage, but ${quoted(small.text)} in row ${small.row} may be a fraction. Mend the cell, or say which unit the column has.`;
      return [message, large.row];
    }
    if (!aboveOne || aboveTwo || marked) return undefined;
    const message = `${quoted(aboveOne.text)} is too large for a fraction, and no value shows the column to be percent.`;
    return [message, aboveOne.row];
  }

  /** Tells of a unit that the cells leave open, or that nothing but their size points to. */
  reportUnit({ problems, warnings }: Notes, place: Place): void {
    const [doubt, row] = this.doubt() ?? [];
    const { aboveOne, marked } = this.seen;
    const isStated = this.isChosen || this.saysPercent || marked;
    const units: Unit[] = aboveOne || marked ? ['percent'] : ['fraction', 'percent'];
    const retry = units.map((unit) => ({ units: { [place.field ?? 'probability']: unit } }));
    if (doubt) problems.addFirst(doubt, { ...place, row, retry });
    else if (aboveOne && !isStated && this.unit === 'percent') {
      const message = `The column was read as percent, since it holds ${quoted(aboveOne.text)}.`;
      warnings.addFirst(message, { ...place, row: aboveOne.row });
    }
  }

  /** If it is read as fractions only for want of a larger number: whether it holds one below 1, or just a 1. */
  get smallOnly(): 'belowOne' | 'one' | undefined {
    if (this.isChosen || this.unit === 'percent') return undefined;
    return (['belowOne', 'one'] as const).find((size) => this.seen[size]);
  }

  /** Takes the unit that the cells so far point to, and says whether that is a change. */
  settle(): boolean {
    const before = this.unit;
    if (!this.isChosen)
      this.unit = (this.seen.aboveOne || this.seen.marked) && !this.hasSlips() ? 'percent' : 'fraction';
    return this.unit !== before;
  }

  /** A rare value above 1 among fractions is a bad row, and no reason to doubt all the others. */
  private hasSlips(): boolean {
    const { belowOne, aboveOne } = this.counts;
    if (this.saysPercent || this.seen.marked || aboveOne === 0) return false;
    return belowOne >= (aboveOne === 1 ? 2 : 20 * aboveOne);
  }
}

const YES = /^(yes|y|true|t|right|correct|是|ja|wahr|oui|vrai|s[ií]|verdadero)$/;
const NO = /^(no|n|false|f|wrong|incorrect|否|不是|nein|falsch|non|faux|falso)$/;
const VOID = /^(void|voided|ambiguous|annulled|cancel|cancell?ed|invalid|mkt|无效|作废)$/;
const OPEN = /^(open|pending|unresolved|unknown|tbd|\?|未知|待定)$/;

export const MINUS_ONE = /^[-−]1([.,]0+)?$/;

/** Undefined while the market is unresolved, and null for what is no outcome. */
export function outcomeIn(cell: string): FinalResult | undefined | null {
  const text = plainDigits(cell.trim()).toLowerCase();
  if (isMissing(text) || OPEN.test(text)) return undefined;
  if (VOID.test(text)) return { result: 'void' };
  const numeral = parseNumeral(text);
  const payout = numeral?.unit === 'percent' ? fromPercent(numeral.value) : numeral?.value;
  if (payout === 1 || YES.test(text)) return { result: 'yes' };
  if (payout === 0 || NO.test(text)) return { result: 'no' };
  return payout !== undefined && payout > 0 && payout < 1 ? { result: 'void', payout } : null;
}

/** Undefined while the market is unresolved. */
export function parseOutcome(cell: string, column: string): FinalResult | undefined {
  const finalResult = outcomeIn(cell);
  if (finalResult !== null) return finalResult;
  throw new BadRow(
    `${quoted(cell.trim())} is not an outcome. Write yes or 1, no or 0, void, or nothing while it is open.`,
    { column },
  );
}

/** Whether this cell, under a header with this key, marks its question as unresolved. */
export function saysOpen(key: string, cell: string): boolean {
  if (key === 'usage') return /^ignored$/i.test(cell);
  if (key === 'status') return /^(open|active|pending|unresolved)$/i.test(cell);
  return /^(is)?resolved$/.test(key) && outcomeIn(cell)?.result === 'no';
}
