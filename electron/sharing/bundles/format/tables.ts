import { required } from '../../../../shared/model/errors.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { type Cell, toCsv } from '../../../../shared/presentation/csv.ts';
import { idAt, readEntry } from '../../../ledger/entries.ts';
import { EVENT_COLUMNS, type EventRow } from '../../../ledger/queries/events.ts';
import { type ForecastRow, forecastsOf } from '../../../ledger/queries/forecasts.ts';
import { readMarkets } from '../../../ledger/queries/markets.ts';
import { roundsOf } from '../../../ledger/queries/rounds.ts';
import { readVariants } from '../../../ledger/queries/variants.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { unpackVector, valueAt } from '../../../ledger/vectors.ts';
import type { StatedRow, StatedScores } from './scores.ts';

// The tables are part of the format, byte for byte. They hold no wording, and no stored text that could be withheld.

type Maker = Pick<StatedRow, 'forecaster' | 'forecasterId' | 'signer' | 'promptId' | 'mode' | 'arm'>;

const MAKER_COLUMNS = ['forecaster', 'forecaster_id', 'signer', 'prompt_id', 'context_mode', 'study', 'arm'];

function makerCells({ forecaster, forecasterId, signer, promptId, mode, arm }: Maker): Cell[] {
  return [forecaster, forecasterId, signer, promptId, mode, arm?.study ?? null, arm?.name ?? null];
}

const SCORE_COLUMNS: Record<string, (row: StatedRow) => Cell | undefined> = {
  provenance: (row) => row.provenance,
  rank: (row) => row.ranks.brier,
  events: (row) => row.events,
  probabilities: (row) => row.probabilities,
  brier: (row) => row.brier,
  brier_low: (row) => row.brierInterval?.[0],
  brier_high: (row) => row.brierInterval?.[1],
  ece: (row) => row.ece,
  ece_low: (row) => row.eceInterval?.[0],
  ece_high: (row) => row.eceInterval?.[1],
  average_return: (row) => row.averageReturn,
  average_return_low: (row) => row.averageReturnInterval?.[0],
  average_return_high: (row) => row.averageReturnInterval?.[1],
  brier_vs_market: (row) => row.brierVsMarket,
  brier_vs_market_low: (row) => row.brierVsMarketInterval?.[0],
  brier_vs_market_high: (row) => row.brierVsMarketInterval?.[1],
  verdict: (row) => row.verdict,
};

export function leaderboardCsv({ rows }: StatedScores): string {
  const cells = Object.values(SCORE_COLUMNS);
  return toCsv([
    [...MAKER_COLUMNS, ...Object.keys(SCORE_COLUMNS)],
    ...rows.map((row) => [...makerCells(row), ...cells.map((cell) => cell(row) ?? null)]),
  ]);
}

/** Cells that many rows share are spelt once. */
function spelt(cells: Cell[]): string {
  return toCsv([cells]).slice(0, -'\r\n'.length);
}

/** `first` is the number, from 1, by which both tables know the event's first forecast. */
function* forecastsByEvent(db: Reader): Generator<{ event: EventRow; forecasts: ForecastRow[]; first: number }> {
  let first = 1;
  for (const event of db.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events WHERE shape = 'markets' ORDER BY key`)) {
    const forecasts = forecastsOf(db, event.seq);
    if (forecasts.length > 0) yield { event, forecasts, first };
    first += forecasts.length;
  }
}

/** A row for each forecast, an event at a time. */
export function* forecastsCsv(db: Reader): Generator<string> {
  const when = ['provenance', 'round_time', 'forecast_time'];
  yield toCsv([['forecast', 'forecast_id', 'event', 'title', 'category', 'close_time', ...MAKER_COLUMNS, ...when]]);
  const makers = new Map(readVariants(db).map((one) => [one.seq, spelt(makerCells({ ...one, forecaster: one.name }))]));
  for (const { event, forecasts, first } of forecastsByEvent(db)) {
    const about = spelt([event.key, event.title, event.category, toInstant(event.endedAt ?? event.scheduledClose)]);
    const roundTimes = new Map(roundsOf(db, event.seq).map(({ seq, takenAt }) => [seq, toInstant(takenAt)]));
    const rows = forecasts.map(({ seq, variant, standing, round, madeAt }, index) => {
      const cells = [first + index, idAt(db, seq), about, required(makers.get(variant), 'variant'), standing];
      return `${[...cells, roundTimes.get(round), toInstant(madeAt)].join(',')}\r\n`;
    });
    yield rows.join('');
  }
}

const OUTCOME_CELLS = { yes: 1, no: 0, void: 'void' };

/** By round and slot, the text before a probability and the text after it, which all of a round's forecasts share. */
function framesOf(db: Reader, event: EventRow): Map<number, [before: string, after: string][]> {
  const markets = readMarkets(db, event.seq);
  const outcomes = event.resolution === null ? [] : readEntry(db, event.resolution, 'resolution').body.outcomes;
  const results = new Map(outcomes.map(({ market, result }) => [market, OUTCOME_CELLS[result]]));
  const shared = markets.map(({ id, label }) => ({ before: `,${spelt([label])},`, outcome: results.get(id) ?? '' }));
  return new Map(
    roundsOf(db, event.seq).map((round) => {
      const [yesAsks, noAsks] = [unpackVector(round.yesAsks), unpackVector(round.noAsks)];
      const frames = shared.map(({ before, outcome }, slot): [string, string] => [
        before,
        `,${valueAt(yesAsks, slot) ?? ''},${valueAt(noAsks, slot) ?? ''},${outcome}\r\n`,
      ]);
      return [round.seq, frames];
    }),
  );
}

/** A row for each probability, an event at a time. There are millions, so all else about one is its forecast's. */
export function* probabilitiesCsv(db: Reader): Generator<string> {
  yield toCsv([['forecast', 'market', 'probability', 'yes_ask', 'no_ask', 'outcome']]);
  for (const { event, forecasts, first } of forecastsByEvent(db)) {
    const frames = framesOf(db, event);
    let rows = '';
    for (const [index, { round, probabilities }] of forecasts.entries()) {
      const [number, stated] = [String(first + index), unpackVector(probabilities)];
      required(frames.get(round), 'round').forEach(([before, after], slot) => {
        const probability = valueAt(stated, slot);
        if (probability !== null) rows += number + before + probability + after;
      });
    }
    yield rows;
  }
}
