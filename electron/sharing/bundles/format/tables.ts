import type { ForecasterCount } from '../../../../shared/contract/bundles.ts';
import { required } from '../../../../shared/model/errors.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { type Cell, toCsv } from '../../../../shared/presentation/csv.ts';
import { readEntry } from '../../../ledger/entries.ts';
import { canonicalJson } from '../../../ledger/hash.ts';
import { EVENT_COLUMNS, type EventRow, readMarkets } from '../../../ledger/queries/events.ts';
import type { ForecastRow } from '../../../ledger/queries/forecasts.ts';
import { roundsOf } from '../../../ledger/queries/rounds.ts';
import { readVariants } from '../../../ledger/queries/variants.ts';
import { memoized, type Reader } from '../../../ledger/sql.ts';
import { unpackVector, valueAt } from '../../../ledger/vectors.ts';
import { FILES } from './archive.ts';
import { VARIANT_COLUMNS } from './score-tables.ts';
import { ByteWriter } from './streams.ts';

// The tables are part of the format, byte for byte. They hold no wording, and no stored text that could be withheld.

export function listEventRows(db: Reader, withChallenges: boolean = true): EventRow[] {
  return db.all(
    `SELECT ${EVENT_COLUMNS} FROM events WHERE ? OR shape = 'markets' ORDER BY key`,
    Number(withChallenges),
  );
}

/** Cells that many rows share are spelt once. */
function spelt(cells: Cell[]): string {
  return toCsv([cells]).slice(0, -'\r\n'.length);
}

/** `first` is the number, from 1, by which both tables know the event's first forecast. */
function* forecastsByEvent<Row>(
  db: Reader,
  events: EventRow[],
  columns: string,
): Generator<{ event: EventRow; forecasts: Row[]; first: number }> {
  const sql = `SELECT ${columns} FROM forecasts f WHERE event = +? AND sample IS NULL ORDER BY coalesce(made_at, 0), seq`;
  let first = 1;
  for (const event of events) {
    const forecasts = db.all<Row>(sql, event.seq);
    if (forecasts.length > 0) yield { event, forecasts, first };
    first += forecasts.length;
  }
}

type ListedForecast = Pick<ForecastRow, 'variant' | 'standing' | 'round' | 'madeAt'> & { id: string };

const EVENT_HEADERS = ['forecast', 'forecast_id', 'event', 'title', 'category', 'close_time'];
const TIME_HEADERS = ['provenance', 'round_time', 'forecast_time'];
const SHAPE_HEADERS = ['shape', 'answer', 'result', 'value'];

/** The answer as it was stated and what came of it, which for a number no probability tells. */
function shapeCells(db: Reader, { shape, resolution }: EventRow, forecast: string): string {
  if (shape === 'markets') return `${shape},,,`;
  const { answer } = readEntry(db, forecast, 'forecast').body;
  const ending = resolution === null ? null : readEntry(db, resolution, 'resolution').body;
  const result = ending?.cancelled ? 'void' : (ending?.outcome ?? null);
  // The value is a decimal by its schema, and a guard against formulas would turn a negative one into text.
  return `${spelt([shape, canonicalJson(answer), result])},${ending?.value ?? ''}`;
}

/** A row for each forecast, an event at a time. */
function* forecastsCsv(db: Reader, events: EventRow[], hasShapes: boolean): Generator<string> {
  yield toCsv([
    [...EVENT_HEADERS, ...Object.keys(VARIANT_COLUMNS), ...TIME_HEADERS, ...(hasShapes ? SHAPE_HEADERS : [])],
  ]);
  const variants = new Map(
    readVariants(db).map((one) => [
      one.seq,
      spelt(Object.values(VARIANT_COLUMNS).map((cell) => cell({ ...one, forecaster: one.name }) ?? null)),
    ]),
  );
  const read = '(SELECT id FROM entries WHERE seq = f.seq) AS id, variant, standing, round, made_at AS madeAt';
  for (const { event, forecasts, first } of forecastsByEvent<ListedForecast>(db, events, read)) {
    const about = spelt([event.key, event.title, event.category, toInstant(event.endedAt ?? event.scheduledClose)]);
    const roundTimes = new Map(roundsOf(db, event.seq).map(({ seq, takenAt }) => [seq, toInstant(takenAt)]));
    const times = new Map<number | null, string | null>();
    const rows = forecasts.map(({ id, variant, standing, round, madeAt }, index) => {
      const cells = [first + index, id, about, required(variants.get(variant), 'variant'), standing];
      const shape = hasShapes ? [shapeCells(db, event, id)] : [];
      return `${[...cells, roundTimes.get(round), memoized(times, madeAt, () => toInstant(madeAt)), ...shape].join(',')}\r\n`;
    });
    yield rows.join('');
  }
}

type Probabilities = Pick<ForecastRow, 'round' | 'probabilities'>;

const OUTCOME_CELLS = { yes: 1, no: 0, void: 'void' };

/** By round and slot, the text before a probability and the text after it, which all of a round's forecasts share. */
function framesOf(db: Reader, event: EventRow): Map<number, { before: Buffer; after: string }[]> {
  const markets = readMarkets(db, event.seq);
  const outcomes = event.resolution === null ? [] : readEntry(db, event.resolution, 'resolution').body.outcomes;
  const results = new Map(outcomes.map(({ market, result }) => [market, OUTCOME_CELLS[result]]));
  const shared = markets.map(({ id, label }) => ({
    before: Buffer.from(`,${spelt([label])},`),
    outcome: results.get(id) ?? '',
  }));
  return new Map(
    roundsOf(db, event.seq).map((round) => {
      const [yesAsks, noAsks] = [unpackVector(round.yesAsks), unpackVector(round.noAsks)];
      const frames = shared.map(({ before, outcome }, slot) => ({
        before,
        after: ['', valueAt(yesAsks, slot), valueAt(noAsks, slot), `${outcome}\r\n`].join(','),
      }));
      return [round.seq, frames];
    }),
  );
}

/** Few probabilities have more than four decimals, and looking one up is many times as fast as spelling it. */
const GRID = 10_000;
const SPELLINGS: string[] = [];

function spellProbability(probability: number): string {
  const step = Math.round(probability * GRID);
  return step / GRID === probability ? (SPELLINGS[step] ??= String(probability)) : String(probability);
}

/** A row for each probability, an event at a time. There are millions, so all else about one is its forecast's. */
function* probabilitiesCsv(db: Reader, events: EventRow[]): Generator<Uint8Array | string> {
  yield toCsv([['forecast', 'market', 'probability', 'yes_ask', 'no_ask', 'outcome']]);
  const rows = new ByteWriter();
  for (const { event, forecasts, first } of forecastsByEvent<Probabilities>(db, events, 'round, probabilities')) {
    const frames = framesOf(db, event);
    for (const [index, { round, probabilities }] of forecasts.entries()) {
      const [number, stated] = [String(first + index), unpackVector(probabilities)];
      required(frames.get(round), 'round').forEach(({ before, after }, slot) => {
        const probability = valueAt(stated, slot);
        if (probability !== null) rows.ascii(number).bytes(before).ascii(spellProbability(probability)).ascii(after);
      });
    }
    yield rows.take();
  }
}

/** The tables that repeat the entries, by name. The larger is first, to be zipped while the rest is worked out. */
export function forecastTables(db: Reader, withChallenges: boolean): Record<string, Iterable<string | Uint8Array>> {
  const events = listEventRows(db, withChallenges);
  return {
    [FILES.probabilities]: probabilitiesCsv(db, events),
    [FILES.forecasts]: forecastsCsv(db, events, withChallenges),
  };
}

/** How many of a JSON list of seqs pass. A query gives such a list at a tenth of the cost of a row for each. */
export function countIn(seqs: string, passes: (seq: number) => boolean): number {
  return (JSON.parse(seqs) as number[]).filter(passes).length;
}

const FORECASTS = `SELECT name, v.signer, count(*) AS inLedger, json_group_array(f.seq) AS seqs
  FROM forecasts f JOIN variants v ON v.seq = f.variant JOIN forecasters ON forecasters.seq = v.forecaster
  WHERE sample IS NULL GROUP BY 1, 2 ORDER BY 1, 2`;

/** Every forecaster of the ledger, including those of which the bundle holds nothing. */
export function countForecasts(db: Reader, isInBundle: (seq: number) => boolean): ForecasterCount[] {
  return db
    .all<Omit<ForecasterCount, 'inBundle'> & { seqs: string }>(FORECASTS)
    .map(({ seqs, ...forecaster }) => ({ ...forecaster, inBundle: countIn(seqs, isInBundle) }));
}
