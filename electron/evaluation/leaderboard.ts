import { type Leaderboard, rowIdentity, type ScoreRow, type ScoreSettings } from '../../shared/contract/scores.ts';
import {
  type Clustered,
  DRAWS,
  type Estimate,
  estimateMean,
  type Resample,
  resampler,
} from '../../shared/scoring/bootstrap.ts';
import { eceInterval } from '../../shared/scoring/calibration.ts';
import { ece, poolBins } from '../../shared/scoring/ece.ts';
import { estimateReturn, restsOnLongShots } from '../../shared/scoring/long-shots.ts';
import { MIN_EVENTS, SAME_SCORE, verdictOn } from '../../shared/scoring/verdict.ts';
import type { Dependencies } from '../dependencies.ts';
import { type EventScores, scoreEvent } from './event-scores.ts';
import type { Row } from './rows.ts';
import { selectByEvent } from './select.ts';

/** Goes up whenever the same ledger and settings would give another number. */
const SCORING_VERSION = 1;

type Unranked = Omit<ScoreRow, 'ranks'>;

function scoreRow(row: Row, events: EventScores[], resample: Resample): Unranked {
  const estimate = (score: 'brier' | 'payout' | 'gapToMarket', method = estimateMean): Estimate | null =>
    method(
      events
        .map(({ cluster, [score]: value }) => ({ cluster, value }))
        .filter((one): one is Clustered & { value: number } => one.value !== null),
      resample,
    );
  const brier = estimate('brier');
  const calibrationInterval = eceInterval(events, resample);
  const payout = estimate('payout', estimateReturn);
  const gap = estimate('gapToMarket');
  return {
    ...row.identity,
    events: events.length,
    rounds: events.reduce((total, event) => total + event.rounds, 0),
    probabilities: events.reduce((total, event) => total + event.probabilities, 0),
    provisional: events.length < MIN_EVENTS,
    brier: brier?.mean ?? null,
    brierInterval: brier?.interval ?? null,
    ece: brier && ece(poolBins(events.map(({ bins }) => bins))),
    eceInterval: calibrationInterval,
    averageReturn: payout?.mean ?? null,
    averageReturnInterval: payout?.interval ?? null,
    longShots: restsOnLongShots(events.flatMap((event) => event.payout ?? [])),
    brierVsMarket: gap?.mean ?? null,
    brierVsMarketInterval: gap?.interval ?? null,
    pairedEvents: gap?.events ?? 0,
    verdict: row.variant && gap && verdictOn(gap),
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

export function scoreLeaderboard({ ledger }: Dependencies, settings: ScoreSettings): Leaderboard {
  const events = new Map<Row, EventScores[]>();
  const { rows, excluded } = ledger.read((db) =>
    selectByEvent(db, settings, (row, answers) => {
      if (!events.has(row)) events.set(row, []);
      events.get(row)?.push(scoreEvent(answers));
    }),
  );
  const resample = resampler(settings.seed);
  const scored = rows.map((row) => scoreRow(row, events.get(row) ?? [], resample)).sort(inReadingOrder);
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
