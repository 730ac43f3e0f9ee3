import type { WithdrawnCounts } from '../../../shared/model/statement.ts';
import { brier, gapDeviation } from '../../../shared/scoring/brier.ts';
import type { Valued } from '../../../shared/scoring/estimate.ts';
import { meanOf, sumOf } from '../../../shared/scoring/mean.ts';
import { marketProbability } from '../../../shared/scoring/price.ts';
import type { HeldImport } from '../../ledger/queries/imports.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import { holdsWithdrawals } from '../../ledger/queries/withdrawals.ts';
import { memoized } from '../../ledger/sql.ts';
import { unpackVector, VOID, valueAt } from '../../ledger/vectors.ts';
import { readDerivations } from '../table/derivations.ts';
import { isShaped } from '../table/load.ts';
import { pairWithMarket } from '../table/pairing.ts';
import type { Row } from '../table/rows.ts';
import type { Selection } from '../table/select.ts';
import { readTable, type ScoredEvent, type Source } from '../table/table.ts';
import { renamingsIn } from './renamed.ts';

// Withdrawing the imports that went badly must earn nothing. So a verdict has to stand with their events put back.

/** A try for each allows for mending so many files. With more, there are far more ways to choose among them than tries. */
const MOST_MENDED = 3;

type Gap = Valued & { event: ScoredEvent; weight: number };

/** A forecast that was withdrawn, or one that stands and whose prices were. */
interface Affected {
  event: number;
  round: number;
  probabilities: Buffer;
  /** The import that it was withdrawn with. Null if it stands. */
  import: number | null;
}

const WITHDRAWN = `SELECT event, round, vector AS probabilities, import
  FROM withdrawn JOIN withdrawals ON withdrawals.seq = withdrawal WHERE variant = ?`;
const OF_OTHERS = `SELECT event, round, vector AS probabilities, import
  FROM withdrawn JOIN withdrawals ON withdrawals.seq = withdrawal WHERE variant != ? AND import IN (SELECT value FROM json_each(?))`;
const IMPORTS_OF =
  'SELECT DISTINCT import FROM withdrawn JOIN withdrawals ON withdrawals.seq = withdrawal WHERE variant = ?';
const UNLESS_AMONG = 'AND event NOT IN (SELECT value FROM json_each(?))';
const REPRICED = `SELECT DISTINCT f.event, f.round, probabilities, NULL AS import
  FROM withdrawn w INDEXED BY withdrawn_prices CROSS JOIN forecasts f ON f.event = w.event AND f.round = w.round AND f.variant = ?
  WHERE kind = 'round' AND length(vector) > 0 AND f.seq < withdrawal AND standing = ? AND sample IS NULL`;

/** The variant's forecasts from imports that stand, of the same file as this one. */
const READ_AGAIN = `WITH imports AS (SELECT seq, body ->> 'sha256' AS file, lead(seq, 1, 1e15) OVER (ORDER BY seq) AS next
    FROM entries WHERE kind = 'import')
  SELECT probabilities FROM imports own JOIN imports other ON other.file = own.file AND other.seq > own.seq
    CROSS JOIN forecasts f ON f.seq BETWEEN other.seq AND other.next WHERE own.seq = ? AND variant = ?`;

function countAnswers(forecasts: { probabilities: Buffer }[]): number {
  return sumOf(forecasts.map(({ probabilities }) => unpackVector(probabilities).filter(Number.isFinite).length));
}

/** What a row lost on one event, under the outcomes and prices that were first recorded. */
interface Losses {
  /** NaN for a number, whose loss has no bound to put back. */
  loss: number;
  /** Where there was no price, that of a market which knew the outcome. */
  marketLoss: number;
  hadPrice: boolean;
  /** A forecast of it stands, and its price is not what it was. */
  isRepriced: boolean;
}

interface Taken extends Losses {
  event: ScoredEvent;
  /** How many withdrawn forecasts count beside those that stand on the event. */
  pooled: number;
  /** Its file has been imported again in full, so the event now goes by another key. */
  wasReadAgain: boolean;
}

function takenOn(db: Source, event: ScoredEvent, forecasts: Affected[]): Losses[] {
  if (isShaped(event.row)) {
    const hasEnded = (event.row.officialResolution ?? event.row.resolution) !== null;
    return hasEnded ? [{ loss: Number.NaN, marketLoss: 0, hadPrice: false, isRepriced: false }] : [];
  }
  const outcomes = unpackVector(event.row.official ?? event.row.outcomes);
  const sql = "SELECT round, vector FROM withdrawn WHERE event = +? AND kind = 'round' ORDER BY seq";
  const earlier = Map.groupBy(db.all<{ round: number; vector: Buffer }>(sql, event.row.seq), ({ round }) => round);
  const answers = forecasts.flatMap(({ round, probabilities, import: from }) => {
    const { yesAsks, noAsks } = getRound(db, round);
    const [yes, no] = [unpackVector(yesAsks), unpackVector(noAsks)];
    const withdrawn = (earlier.get(round) ?? []).map(({ vector }) => unpackVector(vector));
    return [...unpackVector(probabilities)].flatMap((own, slot) => {
      const outcome = valueAt(outcomes, slot) ?? VOID;
      if (Number.isNaN(own) || outcome === VOID) return [];
      const now = marketProbability(yes[slot] ?? Number.NaN, no[slot] ?? Number.NaN, 'normalized');
      const price = [...withdrawn.map((prices) => prices[slot]), now].find(Number.isFinite);
      if (from === null && (price === undefined || Math.abs(price - now) < 1e-9)) return [];
      return { loss: brier(own, outcome), marketLoss: brier(price ?? outcome, outcome), price, from };
    });
  });
  if (answers.length === 0) return [];
  const [loss, marketLoss] = [meanOf(answers.map((one) => one.loss)), meanOf(answers.map((one) => one.marketLoss))];
  const hadPrice = answers.some(({ price }) => price !== undefined);
  return [{ loss, marketLoss, hadPrice, isRepriced: answers.some(({ from }) => from === null) }];
}

function gapOn(event: ScoredEvent, loss: number, other: number, sign: number = 1): Gap {
  return {
    event,
    cluster: event.cluster,
    week: event.week,
    value: sign * (loss - other),
    deviation: gapDeviation(loss, other),
    weight: 1,
  };
}

interface PutBack {
  gaps: Gap[];
  /** Absent if no withdrawn import concerns either side. */
  counts?: WithdrawnCounts;
  /** Some cannot be put back: they are numbers, or its signer states them and they did not come along. */
  isLacking: boolean;
}

/** `second` is null for the market. The events are those that were taken from the first side (1), or from the second (−1). */
type WithdrawnFrom = (first: Row, second: Row | null, gaps: Gap[], against: 1 | -1) => PutBack;

export function withdrawalsIn(db: Source, selection: Selection, allImports: HeldImport[]): WithdrawnFrom {
  const isAny = holdsWithdrawals(db);
  const events = new Map((isAny ? readTable(db) : []).map((event) => [event.row.seq, event]));
  const selected = new Set((isAny ? selection.events : []).map(({ row }) => row.seq));
  const derivations = isAny ? readDerivations(db, readVariants(db)) : [];
  const renamings = isAny ? renamingsIn(db, allImports) : null;
  const sql = 'SELECT DISTINCT event, import FROM withdrawn JOIN withdrawals ON withdrawals.seq = withdrawal';
  const importsOn = Map.groupBy(db.all<{ event: number; import: number }>(sql), ({ event }) => event);

  function read({ variant, identity, forecasts }: Row): { imports: Set<number>; taken: Taken[] } {
    if (!isAny || !variant) return { imports: new Set(), taken: [] };
    const members = derivations.find(({ id }) => id === variant.forecasterId)?.members ?? [variant];
    const isMany = members.some(({ seq }) => db.column(IMPORTS_OF, seq).length > MOST_MENDED);
    // After a file has come back these are nearly all of its events, and none of them needs putting back.
    const mended = isMany ? [] : pairWithMarket(forecasts, 'normalized').map(({ forecast }) => forecast.event.row.seq);
    const counted = JSON.stringify([...new Set(mended)]);
    const readAgain = new Set<Affected>();
    const affected = members.flatMap(({ seq }) => {
      const withdrawn =
        identity.provenance === 'imported' ? db.all<Affected>(`${WITHDRAWN} ${UNLESS_AMONG}`, seq, counted) : [];
      for (const [from, own] of Map.groupBy(withdrawn, (one) => one.import)) {
        const before = countAnswers(db.all(`${WITHDRAWN} AND import = ?`, seq, from));
        if (countAnswers(db.all(READ_AGAIN, from, seq)) >= before) for (const one of own) readAgain.add(one);
      }
      const wasRenamed = identity.provenance === 'imported' && renamings && renamings.countOf(seq) > MOST_MENDED;
      const others = wasRenamed ? db.all<Affected>(OF_OTHERS, seq, JSON.stringify(renamings.leftBehind)) : [];
      return [...withdrawn, ...others, ...db.all<Affected>(REPRICED, seq, identity.provenance)];
    });
    const taken = [...Map.groupBy(affected, ({ event }) => event)].flatMap(([seq, own]) => {
      const event = events.get(seq);
      const about = {
        wasReadAgain: own.every((one) => readAgain.has(one)),
        pooled: isMany ? own.filter((one) => one.import !== null).length : 0,
      };
      return event ? takenOn(db, event, own).map((losses) => ({ event, ...losses, ...about })) : [];
    });
    const concerned = new Set([...affected.map(({ event }) => event), ...forecasts.map(({ event }) => event.row.seq)]);
    const imports = [...concerned].flatMap((event) => importsOn.get(event) ?? []).map((one) => one.import);
    return { imports: new Set(imports), taken };
  }

  const known = new Map<Row, ReturnType<typeof read>>();
  const of = (row: Row): ReturnType<typeof read> => memoized(known, row, () => read(row));
  const byEvent = <One extends { event: ScoredEvent }>(all: One[]): Map<number, One[]> =>
    Map.groupBy(all, ({ event }) => event.row.seq);

  function putBack(side: Row, other: Row | null, gaps: Gap[], against: number): Gap[] {
    const taken = of(side).taken.filter(({ event }) => selected.has(event.row.seq));
    if (taken.length === 0) return [];
    const [counted, answered, theirs] = [byEvent(gaps), byEvent(side.forecasts), byEvent(other?.forecasts ?? [])];
    return taken.flatMap(({ event, loss, marketLoss, hadPrice, isRepriced, wasReadAgain, pooled }) => {
      const { seq } = event.row;
      const [now, standing] = [counted.get(seq)?.[0], answered.get(seq)?.length ?? 0];
      const losses = (theirs.get(seq) ?? []).map((one) => one.loss).filter(Number.isFinite);
      if (other && losses.length === 0) return [];
      const back = other ? gapOn(event, loss, meanOf(losses), against) : gapOn(event, loss, marketLoss);
      if (!now) return other || hadPrice || !(standing > 0 || wasReadAgain) ? back : [];
      if (pooled > 0 && (other || hadPrice))
        return { ...now, value: (now.value * standing + back.value * pooled) / (standing + pooled) };
      return !other && isRepriced && back.value > now.value ? back : [];
    });
  }

  return (first, second, gaps, against) => {
    const [side, other] = second && against === -1 ? [second, first] : [first, second];
    const rows = second ? [first, second] : [first];
    const stated = rows.flatMap((row) => selection.homeOf(row).withdrawn ?? []);
    const held = new Set(rows.flatMap((row) => [...of(row).imports])).size;
    const imports = Math.max(held, ...stated.map((one) => one.imports));
    if (imports === 0) return { gaps, isLacking: false };
    const back = putBack(side, other, gaps, against);
    const replaced = byEvent(back);
    const statedEvents = selection.homeOf(side).withdrawn?.events ?? 0;
    const stayedBehind = statedEvents > of(side).taken.length;
    const scored = back.filter(({ value }) => !Number.isNaN(value));
    return {
      gaps: [...gaps.filter(({ event }) => !replaced.has(event.row.seq)), ...scored],
      counts: { imports, events: stayedBehind ? statedEvents : back.length },
      isLacking: stayedBehind || scored.length < back.length,
    };
  };
}
