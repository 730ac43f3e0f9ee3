import { type RowIdentity, rowIdentity } from '../../../shared/contract/scores.ts';
import { ensembleMethod } from '../../../shared/model/derivation.ts';
import { required } from '../../../shared/model/errors.ts';
import { earliest } from '../../../shared/model/time.ts';
import { combine } from '../../../shared/scoring/combine.ts';
import { fitIsotonic, predictIsotonic } from '../../../shared/scoring/isotonic.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { marketProbability } from '../../../shared/scoring/price.ts';
import { applyPlatt, blend, fitMarketWeight, fitPlatt, type Lesson } from '../../../shared/scoring/recalibrate.ts';
import type { Exclusion } from '../../../shared/scoring/wording.ts';
import { type Candidate, type Selector, wasAskedAs } from './candidates.ts';
import type { Derivation } from './derivations.ts';
import { fitsOver, readHistories } from './history.ts';
import { once, type Source } from './kept.ts';
import { countMissing, passes, type ScoringEvent, type ScoringRound } from './load.ts';
import type { Statement } from './made.ts';
import { chooseMembers, type MemberForecast } from './members.ts';
import type { Row } from './rows.ts';

const LESSON_BYTES = 130;

type Provenance = RowIdentity['provenance'];

/** A derived probability, from what each member said of one market and from its price. */
type Rule = (said: number[], price: number) => number;

/** The rule for a forecast, or why there is none. */
type RuleFor = (provenance: Provenance, time: number | null) => Rule | Exclusion;

function blendAt(marketWeight: number): Rule {
  return ([said = Number.NaN], price) => blend(marketWeight, said, price);
}

function fitRule({ method }: Derivation, lessons: Lesson[]): Rule {
  if (method === 'blend') return blendAt(fitMarketWeight(lessons));
  if (method === 'platt') {
    const line = fitPlatt(lessons);
    return ([said = Number.NaN]) => applyPlatt(line, said);
  }
  const steps = fitIsotonic(
    lessons.map(({ probability, outcome, weight }) => ({ x: probability, y: outcome, weight })),
  );
  return ([said = Number.NaN]) => predictIsotonic(steps, said);
}

/** Each provenance's fits, and how many lessons they hold on to. */
function fitsOf(
  db: Source,
  derivation: Derivation,
): { fits: Map<Provenance, (time: number) => Rule | null>; lessons: number } {
  const histories = [...readHistories(db, derivation)];
  const fit = (lessons: Lesson[]): Rule => fitRule(derivation, lessons);
  return {
    fits: new Map(histories.map(([provenance, history]) => [provenance, fitsOver(history, fit)])),
    lessons: sumOf(histories.flatMap(([, history]) => history.map(({ lessons }) => lessons.length))),
  };
}

function rulesOf(db: Source, derivation: Derivation): RuleFor {
  const { marketWeight } = derivation;
  const ensemble = ensembleMethod.safeParse(derivation.method).data;
  if (ensemble) return () => (said) => combine(ensemble, said);
  if (marketWeight !== null) return () => blendAt(marketWeight);
  const { fits } = once(
    db,
    `fits of ${derivation.id}`,
    () => fitsOf(db, derivation),
    ({ lessons }) => lessons * LESSON_BYTES,
  );
  return (provenance, time) => (time === null ? 'untimed' : (fits.get(provenance)?.(time) ?? 'tooEarlyToFit'));
}

function weakestOf(rows: Row[]): Provenance {
  const held = new Set(rows.map(({ identity }) => identity.provenance));
  return required(
    rowIdentity.shape.provenance.options.findLast((name) => held.has(name)),
    'provenance',
  );
}

/** It could be made no sooner than its last member. */
function timeOf(forecasts: MemberForecast[]): number | null {
  const times = forecasts.flatMap(({ time }) => time ?? []);
  return times.length < forecasts.length ? null : Math.max(...times);
}

function statementOf(derivation: Derivation, round: ScoringRound, members: Statement[], rule: Rule): Statement {
  const { event, yesAsks, noAsks } = round;
  const decidedAt = earliest(event.end, event.row.settledAt);
  const isHindsight = decidedAt !== null && derivation.definedAt >= decidedAt;
  const shown = new Set(members.map((member) => member.shown));
  const probabilities = event.outcomes.map((_, slot) => {
    const said = members.map((member) => member.probabilities[slot] ?? Number.NaN);
    const price = marketProbability(yesAsks[slot] ?? Number.NaN, noAsks[slot] ?? Number.NaN, 'normalized');
    return said.some(Number.isNaN) ? Number.NaN : rule(said, price);
  });
  return {
    key: `${derivation.variant.seq}/${round.seq}`,
    forecast: null,
    probabilities,
    isWhole: countMissing(probabilities) === 0,
    isStale: members.some(({ isStale }) => isStale),
    flags: [...members.flatMap(({ flags }) => flags), ...(isHindsight ? (['hindsight'] as const) : [])],
    shown: shown.has(null) ? null : [...shown].join(' '),
  };
}

/** Each member's forecast in a round, or null if one is missing. Of one member's two, that of stronger provenance. */
function oneOfEach({ members }: Derivation, forecasts: MemberForecast[]): MemberForecast[] | null {
  const order = rowIdentity.shape.provenance.options;
  const sorted = forecasts.toSorted(
    (a, b) => order.indexOf(a.row.identity.provenance) - order.indexOf(b.row.identity.provenance),
  );
  const chosen = members.flatMap((member) => sorted.find(({ row }) => row.variant?.seq === member.seq) ?? []);
  return chosen.length < members.length ? null : chosen;
}

function isWanted({ settings: { filter } }: Selector, { name, members }: Derivation): boolean {
  const isNamed = filter.study === undefined && passes(filter.forecasters, name);
  return isNamed && members.every((member) => wasAskedAs(filter, member));
}

/** A derived forecaster's answers on these events. Its members count here even where the filter hides their own rows. */
export function derivedCandidates(selector: Selector, derivation: Derivation, events: ScoringEvent[]): Candidate[] {
  if (!isWanted(selector, derivation)) return [];
  const { db, settings, rows } = selector;
  const { from, to, provenances } = settings.filter;
  const members = chooseMembers(db, derivation.members, events, settings, { from, to });
  if (members.rows.length === 0) return [];
  const rowFor = (provenance: Provenance): Row | null =>
    passes<Provenance>(provenances, provenance) ? rows.of(derivation.variant, provenance) : null;
  // What the members left out has no provenance of its own here, so it is told on the weakest row.
  const leftOut = rowFor(weakestOf(members.rows))?.excluded;
  for (const { excluded } of members.rows) leftOut?.absorb(excluded);

  const ruleFor = rulesOf(db, derivation);
  return [...Map.groupBy(members.forecasts, ({ round }) => round)].flatMap(([round, inRound]) => {
    const forecasts = oneOfEach(derivation, inRound);
    if (!forecasts) leftOut?.add('memberMissing', round.seq);
    const row = forecasts && rowFor(weakestOf(forecasts.map((forecast) => forecast.row)));
    if (!forecasts || !row) return [];
    const time = timeOf(forecasts);
    const rule = ruleFor(row.identity.provenance, time);
    if (typeof rule === 'string') {
      row.excluded.add(rule, round.seq);
      return [];
    }
    const said = forecasts.map(({ statement }) => statement);
    return { row, round, time, statement: statementOf(derivation, round, said, rule) };
  });
}
