import type { Evidence, Obstacle } from '../../../shared/contract/verdicts.ts';
import type { Valued } from '../../../shared/scoring/estimate.ts';
import { eventsNeeded, type Test } from '../../../shared/scoring/significance.ts';
import { type Finding, type TestedGap, testGap, type Verdict } from '../../../shared/scoring/verdict.ts';
import { BASES } from '../../../shared/scoring/wording.ts';
import { readImports } from '../../ledger/queries/imports.ts';
import { replayedEvents } from '../../ledger/queries/rounds.ts';
import { flagBits } from '../table/columns.ts';
import type { Home } from '../table/home.ts';
import { isShaped } from '../table/load.ts';
import { type PairedRound, pairEvents, pairRounds, pairWithMarket } from '../table/pairing.ts';
import type { Row, ScoredForecast } from '../table/rows.ts';
import type { Selection } from '../table/select.ts';
import type { ScoredEvent, Source } from '../table/table.ts';
import { type ArmRow, isDrawnAfterwards, withUnanswered } from './assigned.ts';
import { correctedCutoffsOf } from './cutoffs.ts';
import { familiesOf, triesOf } from './family.ts';
import { linkDoubtsIn } from './linked.ts';
import { type Alternative, alternativesTo, atWorst } from './outcomes.ts';
import { isJudged, judgedPart, judgedRow } from './own-questions.ts';
import { samplesOf } from './sample.ts';
import { type Registered, scopeOf } from './scope.ts';
import { withdrawalsIn } from './withdrawn.ts';

/** An event's gap, with the sum of its rounds' weights. */
export type EventGap = Valued & { event: ScoredEvent; weight: number };

export interface Judgement {
  verdict: Verdict;
  basis: string | null;
  evidence: Evidence;
  /** What the verdict rests on, and how it was tested. */
  gaps: EventGap[];
  test: Test;
  tested: TestedGap;
  /** The least flattering reading of the first side: with corrections or withdrawals undone, or with overdue events lost. */
  doubted: TestedGap;
}

/** `second` is null for the market. `gaps` are the pair's own, where the caller has them already. */
export type Judge = (first: Side, second: Side | null, gaps?: EventGap[]) => Judgement;

/** No selection holds a study's mean of arms, so it says how it is made from one. */
export type Side = ArmRow & { madeFrom?: (selection: Selection) => ScoredForecast[] };

const OLD_PRICE = flagBits(['oldPrice']);
const MERIT: Record<Finding, number> = { worse: -1, tooFew: 0, unclear: 0, better: 1 };

function hasTimelyPrice({ columns, at }: ScoredForecast): boolean {
  return ((columns.flags[at] ?? 0) & OLD_PRICE) === 0;
}

function roundsIn(selection: Selection, first: Side, second: Side | null): PairedRound[] {
  const { rows, settings, vectorOf } = selection;
  const forecastsOf = ({ identity, madeFrom }: Side): ScoredForecast[] =>
    madeFrom?.(selection) ?? rows.find((row) => row.identity.row === identity.row)?.forecasts ?? [];
  if (second) return pairRounds(forecastsOf(first), forecastsOf(second), vectorOf);
  return pairWithMarket(forecastsOf(first).filter(hasTimelyPrice), settings.baseline);
}

/** These gaps with the alternative's events in place of their own, and how many events that concerns. */
function under(
  { selection, replaces }: Alternative,
  gaps: EventGap[],
  first: Row,
  second: Row | null,
): [EventGap[], number] {
  if (replaces.size === 0) return [gaps, 0];
  const others = pairEvents(roundsIn(selection, first, second));
  const concerned = new Set([...gaps, ...others].map(({ event }) => event.row.seq)).intersection(replaces);
  return [[...gaps.filter(({ event }) => !replaces.has(event.row.seq)), ...others], concerned.size];
}

/** Only a live record on its venues' or feeds' outcomes has no condition. */
function basisOf(rows: Row[], gaps: EventGap[], replayed: Map<number, string>, isAcross: boolean): string | null {
  const has = (provenance: string): boolean => rows.some(({ identity }) => identity.provenance === provenance);
  const isUmpiredBy = (umpire: string): boolean => gaps.some(({ event }) => event.row.umpire === umpire);
  if (has('simulated')) return BASES.simulated;
  const conditions = [
    has('backtest') && BASES.backtest,
    has('backtest') && gaps.some(({ event }) => replayed.has(event.row.seq)) && BASES.replayed,
    has('backtest') && gaps.some(({ event }) => replayed.get(event.row.seq) === 'named') && BASES.named,
    (has('imported') || (!has('backtest') && isUmpiredBy('file'))) && BASES.file,
    !isUmpiredBy('file') && rows.some(({ flags }) => flags.has('filePrice')) && BASES.filePrices,
    isUmpiredBy('person') && BASES.person,
    isAcross && BASES.linked,
    rows.some(({ flags }) => flags.has('hindsight')) && BASES.hindsight,
    rows.some(({ identity }) => identity.mayHaveKnown) && BASES.leaks,
  ].filter((condition) => condition !== false);
  return conditions.length === 0 ? null : conditions.join(', and ');
}

export function verdictOf({
  obstacles,
  finding,
  isExploratory,
}: Pick<Evidence, 'obstacles' | 'finding' | 'isExploratory'>): Verdict {
  if (obstacles.length > 0) return 'withheld';
  return isExploratory && MERIT[finding] !== 0 ? 'exploratory' : finding;
}

/** The one place where a gap becomes a verdict, for every screen, command, report and bundle. */
export function judgeOf(db: Source, whole: Selection, registered?: Registered): Judge {
  const selection = judgedPart(whole);
  const judge = judgeAmong(db, selection, registered);
  if (selection === whole) return judge;
  return (first, second, given) => {
    const all = given ?? pairEvents(roundsIn(whole, first, second));
    // A gap names only the first side's event, which may be joined to a question of the second's own.
    const isWhole = !second || judgedRow(second) === second;
    const judged = isWhole
      ? all.filter(isJudged)
      : pairEvents(roundsIn(selection, judgedRow(first), judgedRow(second)));
    const judgement = judge(judgedRow(first), second && judgedRow(second), judged);
    const ownQuestions = all.length - judged.length;
    if (ownQuestions === 0) return judgement;
    const { obstacles, finding } = judgement.evidence;
    const lacking: Obstacle[] = finding === 'tooFew' ? ['ownQuestions'] : [];
    const evidence = { ...judgement.evidence, ownQuestions, obstacles: [...obstacles, ...lacking] };
    return { ...judgement, verdict: verdictOf(evidence), evidence };
  };
}

function judgeAmong(db: Source, selection: Selection, registered?: Registered): Judge {
  const { settings } = selection;
  const familyOf = familiesOf(db, settings.filter.shape ?? 'markets');
  const imports = readImports(db);
  const sampleOf = samplesOf(db, selection, imports);
  const alternatives = alternativesTo(db, selection);
  const scope = scopeOf(db, selection, registered);
  const replayed = replayedEvents(db);
  const withdrawnFrom = withdrawalsIn(db, selection, imports);
  const linkDoubtsOn = linkDoubtsIn(db, selection);

  return (first, second, given) => {
    const rows = second ? [first, second] : [first];
    const { tries, ...slice } = scope(rows, triesOf(familyOf, first, second, selection.homeOf));
    const isSliced = rows.some((row) => sampleOf(row).isSliced);
    const isExploratory = slice.isExploratory || isSliced || isDrawnAfterwards(db, rows);
    const test = { tries, isSequential: rows.some((row) => !sampleOf(row).isFixed) };
    const oldPrices = second ? 0 : (first.flags.counts().oldPrice ?? 0);
    const own = given && oldPrices === 0 ? given : pairEvents(roundsIn(selection, first, second));
    const [gaps, overruled] = under(alternatives.overruled, own, first, second);
    const tested = testGap(gaps, test);
    const { finding, ratio } = tested;
    const retest = (others: Valued[], differ: number): TestedGap => (differ > 0 ? testGap(others, test) : tested);

    const [firstGaps, corrected] = under(alternatives.corrected, gaps, first, second);
    const uncorrected = retest(firstGaps, corrected);
    // Against the market only the forecaster has anything to gain. Between two, either has.
    const against = second && finding === 'worse' ? -1 : 1;
    const pending = alternatives.overdue(rows).selection;
    const lost = pairEvents(
      roundsIn(pending, first, second).map((round) => atWorst(db, round, against, pending.vectorOf)),
    );
    const ifLost = retest([...gaps, ...lost], lost.length);
    const cancelled = lost.filter(({ event: { row } }) => isShaped(row) && row.resolution !== null).length;
    const isFlattered = (other: TestedGap): boolean => against * (MERIT[finding] - MERIT[other.finding]) > 0;
    const isClaim = MERIT[finding] === against;
    // Asking again only where it has gone badly dilutes a mean over rounds, but not their sum.
    const perSize = ({ weight, size = 1 }: EventGap): number => weight / size;
    const byRound = (): TestedGap => {
      const isEven = gaps.every((gap) => perSize(gap) === perSize(gaps[0] ?? gap));
      return isEven
        ? tested
        : testGap(
            gaps.map((gap) => ({ ...gap, size: gap.weight })),
            test,
          );
    };

    // The finding has allowed for the tries already. This asks only whether the missing answers could explain it.
    const ifUnanswered = (): TestedGap => {
      const all = withUnanswered(selection, gaps, first, second, against);
      return all ? testGap(all, { ...test, tries: 1 }) : tested;
    };

    const homes = rows.flatMap((side) => side.parts ?? side).map(selection.homeOf);
    // Its signer has allowed for what was overdue, and knew better than this ledger when each was last checked.
    const isStatedBetter = !second && !isExploratory && homes.every((home) => home.isAsStated && home.mayBeBetter);
    const withdrawn = withdrawnFrom(first, second, gaps, against);
    const ifPutBack = retest(withdrawn.gaps, withdrawn.counts?.events ?? 0);
    const mayBeLater = !second && isClaim && first.identity.provenance === 'imported';
    const ifLater = mayBeLater ? retest(...under(alternatives.later(), gaps, first, second)) : tested;
    const links = linkDoubtsOn(first, second, gaps, (other) => pairEvents(roundsIn(other, first, second)));
    const ifRepeated = links.withRepeats ? { ...testGap(links.withRepeats, test), events: gaps.length } : tested;
    const obstacles: [Obstacle, boolean][] = [
      ['selected', homes.some(({ leftOut }) => leftOut !== 0)],
      ['mayHaveKnown', !settings.withLeaks && rows.some(({ identity }) => identity.mayHaveKnown)],
      ['oldPrices', oldPrices > 0 && finding === 'tooFew'],
      [
        'picked',
        isClaim && rows.some((row) => sampleOf(row).isPicked && !(second && (row.identity.arm ?? row.assigned))),
      ],
      ['unanswered', isClaim && isFlattered(ifUnanswered())],
      ['laterPrices', isFlattered(ifLater)],
      ['corrections', isFlattered(uncorrected)],
      ['withdrawn', isFlattered(ifPutBack) || (isClaim && withdrawn.isLacking && !isStatedBetter)],
      [
        cancelled > 0 && cancelled === lost.length ? 'cancelled' : 'overdue',
        isClaim && !isStatedBetter && isFlattered(ifLost),
      ],
      ['links', isClaim && links.readings(against).some((others) => isFlattered(testGap(others, test)))],
      ['repeats', isClaim && settings.weights === 'time' && isFlattered(byRound())],
    ];
    const isUnbacked = ({ isDoubtful, lacksOverdue, mayBeBetter }: Home): boolean =>
      isDoubtful || (second ? lacksOverdue : !mayBeBetter && !isExploratory);
    obstacles.push(['unbacked', isClaim && !obstacles.some(([, stands]) => stands) && homes.some(isUnbacked)]);
    const evidence: Evidence = {
      events: gaps.length,
      clusters: ratio?.clusters ?? 0,
      gap: ratio?.mean ?? null,
      interval: tested.interval,
      finding,
      test: test.isSequential ? 'sequential' : 'fixed',
      tries: test.tries,
      isExploratory,
      ...(isSliced && { isSliced }),
      ...(gaps.some(({ week }) => week !== undefined) && { isWeekly: true }),
      obstacles: obstacles.flatMap(([name, stands]) => (stands ? name : [])),
      eventsNeeded: ratio && finding === 'unclear' ? eventsNeeded(ratio, gaps.length, test) : null,
      waiting: Math.min(...rows.map(({ excluded }) => excluded.counts().waiting ?? 0)),
      oldPrices,
      overruled,
      corrected,
      overdue: lost.length - cancelled,
      cancelled,
      ...(withdrawn.counts && { withdrawn: withdrawn.counts }),
      correctedCutoffs: correctedCutoffsOf(db, rows),
    };
    const doubted = [uncorrected, ifLost, ifPutBack, ifLater, ifRepeated].reduce(
      (a, b) => ((b.ratio?.mean ?? 0) > (a.ratio?.mean ?? 0) ? b : a),
      tested,
    );
    return {
      verdict: verdictOf(evidence),
      basis: basisOf(rows, gaps, replayed, links.isAcross),
      evidence,
      gaps,
      test,
      tested,
      doubted,
    };
  };
}
