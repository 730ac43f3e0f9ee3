import { Exact } from '../../../shared/model/exact.ts';
import type { EventTerms, Market } from '../../../shared/model/question.ts';
import { DAY } from '../../../shared/model/time.ts';
import type { Bound, Ladder, Rung } from '../../../shared/shapes/ladder.ts';
import { readAmounts, readDeadline, type Reading, SCALES, type Written } from '../../../shared/shapes/ladder-labels.ts';

// A wrong bound would record a forecast that nobody made. So each check here gives up, and there is then no ladder.

interface Read extends Reading {
  market: Market;
}

const times = (value: number, power: number): number => new Exact(`${value}e${power}`).toNumber();
const distance = (from: number, to: number): number => new Exact(to).minus(from).toNumber();
const boundsIn = ({ low, high }: Reading): Written[] => [low, high].filter((one) => one !== null);
const isOne = (values: unknown[]): boolean => new Set(values).size <= 1;
const singular = (words: string): string => words.replace(/s\b/g, '');

/** Polymarket names the side once, as in "Bitcoin above ___ on Friday?" or "Ceasefire by...?". */
function readLabels({ title, markets, structure }: EventTerms, read: typeof readAmounts): Read[] | null {
  const side = /\b(above|over|below|under|at least|before|by) ?\$?(?:_{2,}|\.{3}|…)/i.exec(title)?.[1];
  const lead = side && structure !== 'exclusive' ? `${side} ` : '';
  const all: Read[] = [];
  for (const market of markets) {
    const reading = read(lead + market.label);
    if (!reading) return null;
    all.push({ ...reading, market });
  }
  return all;
}

/**
 * Null if the venue's strike says otherwise than the label, and else the step that the two show together, or 0: "93° or
 * above" with a strike of greater than 92, or 92.5, is in whole degrees. Ranges must also tile, which settles who owns an edge.
 */
function stepByStrike({ market: { strike }, low, high }: Read, isRange: boolean): number | null {
  if (!strike) return 0;
  const { type, floor, cap } = strike;
  const isStrict = type === 'greater' || type === 'less';
  const [hasLow, hasHigh] = [/^(greater|between)/.test(type), /^(less|between)/.test(type)];
  if (hasLow !== (low !== null) || hasHigh !== (high !== null)) return null;
  const sides: [Written | null, number | undefined, number][] = [
    [low, floor, 1],
    [high, cap, -1],
  ];
  const steps = sides.map(([bound, struck = Number.NaN, inward]) => {
    if (!bound) return 0;
    if ([bound.value, times(bound.value, bound.power)].includes(struck))
      return isRange || bound.isIncluded !== isStrict ? 0 : Number.NaN;
    const gap = inward * distance(struck, bound.value);
    if (!isStrict || !bound.isIncluded || bound.power !== 0) return Number.NaN;
    if (gap === 0.5 && bound.places === 0) return 1;
    return gap <= 1 && Number.isInteger(Math.log10(gap)) ? gap : Number.NaN;
  });
  return steps.some(Number.isNaN) ? null : Math.max(...steps);
}

const NUMBER = /\d[\d,]*(?:\.\d+)?/g;
const MONTH = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?/g;

/** Thresholds of one quantity have rules that differ in the threshold alone, and not in a date or a source. */
function haveOneRule(all: Read[], isDate: boolean): boolean {
  const rules = all.map(({ market }) => (market.criteria ?? '').toLowerCase());
  const masked = rules.map((rule) =>
    singular(rule.replace(NUMBER, '#').replace(/[-−]?\$?[-−]?#(?:[kmbt]\b| [mb]illion)?/g, '#')),
  );
  if (isDate) return isOne(masked.map((rule) => rule.replace(MONTH, '#').replace(/#[#, ]*/g, '#')));
  const numbers = rules.map((rule) => (rule.match(NUMBER) ?? []).map((digits) => Number(digits.replaceAll(',', ''))));
  const isOwn = (number: number, read: Read): boolean =>
    boundsIn(read).some(({ value, power }) =>
      [value, times(value, power)].some((own) => Math.abs(Math.abs(own) - number) <= 1),
    );
  const fits = (_: number, place: number): boolean =>
    isOne(numbers.map((own) => own[place])) || all.every((read, at) => isOwn(numbers[at]?.[place] ?? Number.NaN, read));
  return isOne(masked) && (numbers[0] ?? []).every(fits);
}

/** The step between ranges that leave no value out, or 0 if they touch. It moves a shared edge up where the rule says so. */
function tile(rungs: Rung[], finest: number | null, goesUp: boolean): number | null {
  const gaps = rungs.slice(1).map(({ low }, at) => {
    const high = rungs[at]?.high;
    if (!low || !high) return Number.NaN;
    const gap = distance(high.value, low.value);
    if (gap !== 0) return gap === finest && high.isIncluded && low.isIncluded ? gap : Number.NaN;
    if (goesUp) [high.isIncluded, low.isIncluded] = [false, true];
    return high.isIncluded === low.isIncluded ? Number.NaN : 0;
  });
  const isEmpty = ({ low, high }: Rung): boolean =>
    !!low && !!high && (low.value > high.value || (low.value === high.value && !(low.isIncluded && high.isIncluded)));
  const hasOpenTail = !rungs[0]?.low || !rungs.at(-1)?.high;
  return gaps.some(Number.isNaN) || rungs.some(isEmpty) || !hasOpenTail ? null : Math.max(...gaps);
}

const SHARED_EDGE_GOES_UP = /exactly between two brackets[^.]{0,60}\bhigher\b/i;
/** With a number after it, as in "above 3" for "at or above 4", it may only put the label in other words. */
const THRESHOLD_COUNTS =
  /\b(?:(?:reach|meet|equal)(?:e?s)? or exceeds?|(?:at|equal to) or (?:above|(?:greater|higher) than)|greater than or equal to) (?![-$€£\d])/i;
const PRECISION = /\b(?:to|by the) (one|single|two|three)[- ]decimal (?:place|point)/gi;
const DECIMALS: Record<string, number> = { one: 0.1, single: 0.1, two: 0.01, three: 0.001 };

/** Where the rule says how the value is rounded, and every bound is such a value. */
function stepByRule(rule: string, bounds: Written[]): number | null {
  const steps = Array.from(rule.matchAll(PRECISION), ([, word = '']) => DECIMALS[word.toLowerCase()] ?? 0);
  const [step] = steps;
  const fits = step && bounds.every(({ value, power }) => power === 0 && new Exact(value).mod(step).isZero());
  return fits && isOne(steps) ? step : null;
}

/** The event's markets as bounds on one number or date, or null unless every one of them can be read for certain. */
export function readLadder(
  terms: EventTerms,
  resultOf: (market: string) => Rung['result'] = () => null,
): Ladder | null {
  const { markets, structure } = terms;
  if (terms.rule || markets.length < 2) return null;
  const deadlines = readLabels(terms, readDeadline);
  const all = deadlines ?? readLabels(terms, readAmounts);
  if (!all || !isOne(all.map(({ subject }) => subject)) || !isOne(all.map(({ unit }) => singular(unit)))) return null;

  const bounds = all.flatMap(boundsIn);
  const powers = bounds.flatMap(({ value, power }) => (value === 0 ? [] : power));
  const shared = isOne(powers) ? (powers[0] ?? 0) : 0;
  const boundOf = (one: Written | null): Bound | null =>
    one && { value: times(one.value, one.power - shared), isIncluded: one.isIncluded };
  const placeOf = ({ low, high }: Rung): number =>
    low && high ? (low.value + high.value) / 2 : ((low ?? high)?.value ?? 0);
  const rungs = all
    .map(({ market: { id }, low, high }) => ({
      market: id,
      low: boundOf(low),
      high: boundOf(high),
      result: resultOf(id),
    }))
    .sort((a, b) => placeOf(a) - placeOf(b) || Number(!a.high) - Number(!b.high) || Number(!b.low) - Number(!a.low));

  const isRange = !rungs.every(({ low }) => !low) && !rungs.every(({ high }) => !high);
  if (structure !== undefined && isRange !== (structure === 'exclusive')) return null;
  if (!isRange && (new Set(rungs.map(placeOf)).size < rungs.length || !haveOneRule(all, !!deadlines))) return null;
  if (deadlines) return { kind: 'thresholds', isDate: true, step: DAY, rungs };

  const rule = [terms.criteria, all[0]?.market.criteria].join('\n');
  // "100-109k" and "110-119k" do not say where 109,700 falls.
  const finest = powers.some(Boolean) ? null : times(1, -Math.max(...bounds.map(({ places }) => places)));
  const steps = all.map((read) => stepByStrike(read, isRange));
  if (isRange) steps.push(tile(rungs, finest, SHARED_EDGE_GOES_UP.test(rule)));
  // The rule decides, where its label says "over".
  else if (THRESHOLD_COUNTS.test(rule) && !markets.some(({ strike }) => strike))
    for (const { low } of rungs) if (low) low.isIncluded = true;
  const shown = steps.filter(Boolean);
  if (steps.includes(null) || !isOne(shown)) return null;
  return {
    kind: isRange ? 'ranges' : 'thresholds',
    unit: all.at(-1)?.unit.replace(/°[cf]/, (degrees) => degrees.toUpperCase()) || undefined,
    scale: SCALES[shared],
    step: shown[0] ?? stepByRule(rule, bounds),
    rungs,
  };
}
