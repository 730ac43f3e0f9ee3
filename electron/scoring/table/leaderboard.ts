import {
  type FirstScores,
  type Leaderboard,
  rowIdentity,
  type ScoreRow,
  type ScoreSettings,
} from '../../../shared/contract/scores.ts';
import { DRAWS, estimateMean, type Resample, type Valued } from '../../../shared/scoring/bootstrap.ts';
import { eceInterval } from '../../../shared/scoring/calibration.ts';
import { ece, poolBins } from '../../../shared/scoring/ece.ts';
import { estimateReturn, restsOnLongShots } from '../../../shared/scoring/long-shots.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { MIN_EVENTS, SAME_SCORE, verdictOn } from '../../../shared/scoring/verdict.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type EventScores, eventScorer } from './event-scores.ts';
import { resamplerOf, type Source } from './kept.ts';
import type { Row } from './rows.ts';
import { type Selection, selectByEvent } from './select.ts';

/** Goes up whenever the same ledger and settings would give another number. */
export const SCORING_VERSION = 2;

/** The intervals of this many events, counted row by row, take too little time to be worth a second paint. */
const QUICK_EVENTS = 3000;

type Unranked = Omit<ScoreRow, 'ranks'>;

/** Without `resample`, it has no intervals and no verdict. */
function scoreRow(row: Row, events: EventScores[], resample: Resample | null): Unranked {
  const [briers, payouts, gaps]: [Valued[], Valued[], Valued[]] = [[], [], []];
  for (const { cluster, brier, payout, gapToMarket } of events) {
    briers.push({ cluster, value: brier });
    if (payout !== null) payouts.push({ cluster, value: payout });
    if (gapToMarket !== null) gaps.push({ cluster, value: gapToMarket });
  }
  const brier = estimateMean(briers, resample);
  const error = brier && ece(poolBins(events.map(({ bins }) => bins)));
  const errorInterval = resample && error !== null ? eceInterval(events, resample, error) : null;
  const payout = estimateReturn(payouts, resample);
  const gap = estimateMean(gaps, resample);
  return {
    ...row.identity,
    events: events.length,
    rounds: events.reduce((total, event) => total + event.rounds, 0),
    probabilities: events.reduce((total, event) => total + event.probabilities, 0),
    provisional: events.length < MIN_EVENTS,
    brier: brier?.mean ?? null,
    brierInterval: brier?.interval ?? null,
    ece: error,
    eceInterval: errorInterval,
    averageReturn: payout?.mean ?? null,
    averageReturnInterval: payout?.interval ?? null,
    longShots: restsOnLongShots(payouts.map(({ value }) => value)),
    brierVsMarket: gap?.mean ?? null,
    brierVsMarketInterval: gap?.interval ?? null,
    pairedEvents: gap?.events ?? 0,
    verdict: resample && row.variant && gap && verdictOn(gap),
    excluded: row.excluded.counts(),
    flags: row.flags.counts(),
  };
}

const RANKED_VALUES = {
  brier: (row: Unranked) => (row.provisional ? null : row.brier),
  ece: (row: Unranked) => (row.provisional ? null : row.ece),
  averageReturn: (row: Unranked) =>
    row.pairedEvents < MIN_EVENTS || row.averageReturn === null ? null : -row.averageReturn,
};

/** Equal scores share a rank. */
function rankOf(row: Unranked, rows: Unranked[], score: keyof typeof RANKED_VALUES): number | null {
  const own = RANKED_VALUES[score](row);
  if (own === null) return null;
  const rivals = rows.filter(({ provenance }) => provenance === row.provenance).map(RANKED_VALUES[score]);
  return 1 + rivals.filter((value) => value !== null && value < own - SAME_SCORE).length;
}

function inReadingOrder(a: Unranked, b: Unranked): number {
  const order = rowIdentity.shape.provenance.options;
  return (
    order.indexOf(a.provenance) - order.indexOf(b.provenance) ||
    Number(a.provisional) - Number(b.provisional) ||
    (a.brier ?? 2) - (b.brier ?? 2) ||
    a.label.localeCompare(b.label, 'en')
  );
}

type Totals = Selection & { events: Map<Row, EventScores[]> };

function addUp(db: Source, settings: ScoreSettings): Totals {
  const events = new Map<Row, EventScores[]>();
  const scoreEvent = eventScorer(db, settings.baseline);
  const selection = selectByEvent(db, settings, (row, answers) => {
    const earlier = events.get(row);
    if (earlier) earlier.push(scoreEvent(answers));
    else events.set(row, [scoreEvent(answers)]);
  });
  return { ...selection, events };
}

/** The intervals are asked for straight after the first scores, and start from the same totals. */
function totalsOf(db: Source, settings: ScoreSettings): Totals {
  return db.kept ? db.kept.latest(addUp, JSON.stringify(settings), () => addUp(db, settings)) : addUp(db, settings);
}

function boardOf(
  db: Source,
  settings: ScoreSettings,
  { rows, excluded, events }: Totals,
  hasIntervals: boolean,
): Leaderboard {
  const resample = hasIntervals ? resamplerOf(db, settings.seed) : null;
  const scored = rows
    .map((row, done) => {
      if (hasIntervals) db.report?.({ stage: 'Resampling', done, total: rows.length });
      return scoreRow(row, events.get(row) ?? [], resample);
    })
    .sort(inReadingOrder);
  return {
    settings: { ...settings, draws: DRAWS, scoringVersion: SCORING_VERSION },
    excluded,
    rows: scored.map((row) => ({
      ...row,
      ranks: {
        brier: rankOf(row, scored, 'brier'),
        ece: rankOf(row, scored, 'ece'),
        averageReturn: rankOf(row, scored, 'averageReturn'),
      },
    })),
  };
}

export function readLeaderboard(db: Source, settings: ScoreSettings): Leaderboard {
  return boardOf(db, settings, totalsOf(db, settings), true);
}

export function readFirstScores(db: Source, settings: ScoreSettings): FirstScores {
  const totals = totalsOf(db, settings);
  const pending = sumOf([...totals.events.values()].map(({ length }) => length)) > QUICK_EVENTS;
  return { ...boardOf(db, settings, totals, !pending), pending };
}

export function scoreLeaderboard({ ledger }: Dependencies, settings: ScoreSettings): Leaderboard {
  return ledger.read((db) => readLeaderboard(db, settings));
}
