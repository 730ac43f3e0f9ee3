import type { Standing } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import { HOUR } from '../../../shared/model/time.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import type { Flag } from '../../../shared/scoring/wording.ts';
import type { VariantRow } from '../../ledger/queries/variants.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { flagsOf } from './flags.ts';
import { once, type Source } from './kept.ts';
import { countMissing, type ScoringEvent, type ScoringRound, variantsOf } from './load.ts';
import { eventsWithRecalls, type StoredForecast, storedForecasts } from './stored-forecasts.ts';
import type { Thing } from './tally.ts';

const FRESH_QUOTES = HOUR;

/** About what a forecast takes in memory beside its vector. */
const FORECAST_BYTES = 400;

/** A forecast, recorded or derived. */
export interface Statement {
  key: Thing;
  /** Its seq; null if it is derived. */
  forecast: number | null;
  probabilities: Float64Array;
  /** It has a probability for every market. */
  isWhole: boolean;
  isStale: boolean;
  flags: Flag[];
  shown: string | null;
}

/** A recorded forecast, with all that can be said of it whatever the settings. */
export interface Made extends Statement {
  key: number;
  variant: VariantRow;
  standing: Standing;
  /** A later answer to an earlier context. In a simulation it is not called a backtest, but it is timed like one. */
  looksBack: boolean;
  /** What its lead runs from. */
  time: number | null;
}

/** An event's forecasts by the seq of their round, each round's in order of time. */
export type MadeByRound = Map<number, Made[]>;

/** A forecaster who is shown no sources is shown the same whichever context its round has. */
function shownTo({ mode }: VariantRow, { context }: StoredForecast): string | null {
  if (mode === 'market' || mode === 'none') return mode;
  return mode === null && context === null ? null : `${mode ?? 'both'}/${context}`;
}

function madeOf({ event, takenAt }: ScoringRound, stored: StoredForecast, variant: VariantRow, flags: Flag[]): Made {
  const { seq, probabilities, standing, writtenHere, inTime, madeAt } = stored;
  const looksBack = writtenHere === 1 && madeAt !== null && !(inTime === 1 && isOpenAt(event.row, madeAt));
  const isLive = writtenHere === 1 && !looksBack;
  return {
    key: seq,
    forecast: seq,
    probabilities,
    isWhole: probabilities.length === event.outcomes.length && countMissing(probabilities) === 0,
    isStale: isLive && (madeAt === null || takenAt === null || madeAt - takenAt >= FRESH_QUOTES),
    flags,
    shown: shownTo(variant, stored),
    variant,
    standing,
    looksBack,
    time: looksBack ? takenAt : madeAt,
  };
}

function bytesOf(byRound: MadeByRound): number {
  return sumOf([...byRound.values()].flat().map(({ probabilities }) => FORECAST_BYTES + probabilities.byteLength));
}

/** Gives an event's forecasts: those of the `needed` variants, and everyone's where they are kept for later. */
export function madeReader(db: Source, needed: number[]): (event: ScoringEvent) => MadeByRound {
  const variants = new Map(variantsOf(db).map((variant) => [variant.seq, variant]));
  const recalled = once(db, 'events with recalls', () => eventsWithRecalls(db));
  function read({ row, rounds }: ScoringEvent): MadeByRound {
    const byRound: MadeByRound = new Map([...rounds.keys()].map((round) => [round, []]));
    for (const stored of storedForecasts(db, row.seq, db.kept?.hasRoom ? [...variants.keys()] : needed)) {
      const round = required(rounds.get(stored.round), 'round');
      const variant = required(variants.get(stored.variant), 'variant');
      const flags = flagsOf(db, stored, variant, round.takenAt, recalled.has(row.seq));
      byRound.get(stored.round)?.push(madeOf(round, stored, variant, flags));
    }
    return byRound;
  }
  return (event) => once(db, `forecasts on ${event.row.seq}`, () => read(event), bytesOf);
}
