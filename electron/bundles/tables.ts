import type { Leaderboard, ScoreRow } from '../../shared/contract/scores.ts';
import { type Cell, toCsv } from '../../shared/csv.ts';
import { required } from '../../shared/errors.ts';
import { toInstant } from '../../shared/time.ts';
import { idAt, readEntry } from '../ledger/entries.ts';
import { EVENT_COLUMNS, type EventRow } from '../ledger/queries/events.ts';
import { forecastsOf } from '../ledger/queries/forecasts.ts';
import { readMarkets } from '../ledger/queries/markets.ts';
import { getRound } from '../ledger/queries/rounds.ts';
import { readVariants, type VariantRow } from '../ledger/queries/variants.ts';
import type { Reader } from '../ledger/sql.ts';
import { unpackVector, valueAt } from '../ledger/vectors.ts';

const LEADERBOARD: Record<string, (row: ScoreRow) => Cell | undefined> = {
  forecaster: (row) => row.forecaster,
  label: (row) => row.label,
  signer: (row) => row.signer,
  provenance: (row) => row.provenance,
  events: (row) => row.events,
  probabilities: (row) => row.probabilities,
  brier: (row) => row.brier,
  brier_low: (row) => row.brierInterval?.[0],
  brier_high: (row) => row.brierInterval?.[1],
  ece: (row) => row.ece,
  average_return: (row) => row.averageReturn,
  average_return_low: (row) => row.averageReturnInterval?.[0],
  average_return_high: (row) => row.averageReturnInterval?.[1],
  brier_vs_market: (row) => row.brierVsMarket,
  brier_vs_market_low: (row) => row.brierVsMarketInterval?.[0],
  brier_vs_market_high: (row) => row.brierVsMarketInterval?.[1],
};

export function leaderboardCsv({ rows }: Leaderboard): string {
  const cells = Object.values(LEADERBOARD);
  return toCsv([Object.keys(LEADERBOARD), ...rows.map((row) => cells.map((cell) => cell(row) ?? null))]);
}

const FORECAST_COLUMNS = [
  ['event', 'title', 'category', 'close_time'],
  ['forecast_id', 'forecaster', 'forecaster_version', 'signer', 'context_mode', 'study', 'arm', 'provenance'],
  ['round_time', 'forecast_time', 'market', 'probability', 'yes_ask', 'no_ask', 'outcome'],
].flat();

function forecastRows(db: Reader, event: EventRow, variants: Map<number, VariantRow>): Cell[][] {
  const markets = readMarkets(db, event.seq);
  const outcomes = event.resolution === null ? [] : readEntry(db, event.resolution, 'resolution').body.outcomes;
  const results = new Map(outcomes.map(({ market, result }) => [market, { yes: 1, no: 0, void: 'void' }[result]]));
  const about = [event.key, event.title, event.category, toInstant(event.endedAt ?? event.scheduledClose)];
  return forecastsOf(db, event.seq).flatMap((forecast) => {
    const { name, version, signer, mode, arm } = required(variants.get(forecast.variant), 'variant');
    const round = getRound(db, forecast.round);
    const [stated, yesAsks, noAsks] = [forecast.probabilities, round.yesAsks, round.noAsks].map(unpackVector);
    const who = [idAt(db, forecast.seq), name, version, signer, mode, arm?.study ?? null, arm?.name ?? null];
    const head = [...about, ...who, forecast.standing, toInstant(round.takenAt), toInstant(forecast.madeAt)];
    return markets.flatMap(({ id, label }, slot) => {
      const values = [stated, yesAsks, noAsks].map((vector) => valueAt(required(vector, 'vector'), slot));
      return values[0] === null ? [] : [[...head, label, ...values, results.get(id) ?? null]];
    });
  });
}

/** A row for each probability, an event at a time. It holds no stored text, so it cannot give a withheld one away. */
export function* forecastsCsv(db: Reader): Generator<string> {
  yield toCsv([FORECAST_COLUMNS]);
  const variants = new Map(readVariants(db).map((variant) => [variant.seq, variant]));
  for (const event of db.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events ORDER BY key`)) {
    yield toCsv(forecastRows(db, event, variants));
  }
}
