import {
  NOT_ADVICE,
  type OfArenas,
  type RecordQuery,
  type RecordResults,
  type ShapeLeaderboard,
  type TrackRecord,
  type TrackRecords,
} from '../../../shared/contract/challenges.ts';
import { type ScoreSettings, scoreSettings } from '../../../shared/contract/scores.ts';
import { standing } from '../../../shared/model/common.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { isChallenge, splitEventKey } from '../../../shared/model/event-key.ts';
import { wilsonInterval } from '../../../shared/scoring/calibration.ts';
import { BINS } from '../../../shared/scoring/ece.ts';
import { estimateMean, type Interval, NOT_NEGATIVE, UNIT } from '../../../shared/scoring/estimate.ts';
import { meanOf, sumOf } from '../../../shared/scoring/mean.ts';
import { MIN_EVENTS } from '../../../shared/scoring/verdict.ts';
import { showsAdjusted } from '../../../shared/presentation/challenge-records.ts';
import { endingInWords } from '../../../shared/presentation/challenge-words.ts';
import { type Shape, scoreAnswer, shapeOf, shape as shapes } from '../../../shared/shapes/index.ts';
import type { MeanScore } from '../../../shared/shapes/shape.ts';
import { idAt, readEntry, recordedAtOf } from '../../ledger/entries.ts';
import { arenaTries, standingsView } from '../../ledger/queries/arenas.ts';
import { isAmong } from '../../ledger/queries/names.ts';
import { readVariants, type VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { wasAskedAs } from '../../scoring/table/choices.ts';
import { HOLDING, TRAITS } from '../../scoring/table/columns.ts';
import { answerAt } from '../../scoring/table/forecasts.ts';
import { loadEvent } from '../../scoring/table/load.ts';
import { lossIn, meansByEvent, shapeScore } from '../../scoring/table/means.ts';
import { questionOf } from '../../scoring/table/once.ts';
import type { Row, ScoredForecast } from '../../scoring/table/rows.ts';
import { select } from '../../scoring/table/select.ts';
import type { ScoredEvent, Source } from '../../scoring/table/table.ts';
import type { VectorOf } from '../../scoring/table/vectors.ts';
import { totalsOf } from '../../scoring/table/totals.ts';
import { type Judge, judgeOf } from '../../scoring/verdicts/judge.ts';
import { placesOf, standingsOf } from '../../scoring/verdicts/ranks.ts';
import type { Registered } from '../../scoring/verdicts/scope.ts';
import { entrantAt } from './store.ts';

type Placing = Pick<
  TrackRecord,
  'rank' | 'tiedAt' | 'adjusted' | 'answered' | 'rival' | 'verdict' | 'basis' | 'evidence'
>;
type Unranked = Omit<TrackRecord, keyof Placing>;

const LATE = standing.options.indexOf('late');

interface Entered {
  event: ScoredEvent;
  signer: string;
  /** Null until it is settled, and if it was cancelled. */
  settledBy: string | null;
  /** Who answered it, and whether any of their answers was late. */
  entrants: Map<number, boolean>;
}

function enteredIn(db: Reader, events: ScoredEvent[], variants: VariantRow[]): Entered[] {
  const forecasters = new Map(variants.map(({ seq, forecaster }) => [seq, forecaster]));
  const sql = 'SELECT coalesce((SELECT signer FROM origins WHERE seq = ?), author) AS signer FROM head';
  return events.map((event) => {
    const { seq, resolution } = event.row;
    const settlement = resolution === null ? null : readEntry(db, resolution, 'resolution').body;
    const settledBy = settlement && !settlement.cancelled ? (settlement.by ?? 'rule') : null;
    const entrants = new Map<number, boolean>();
    for (const [at, variant] of event.columns.variant.entries()) {
      const forecaster = forecasters.get(variant);
      if (forecaster === undefined || (event.columns.traits[at] ?? 0) & TRAITS.failed) continue;
      entrants.set(forecaster, entrants.get(forecaster) || event.columns.standing[at] === LATE);
    }
    return { event, signer: required(db.get<{ signer: string }>(sql, seq), 'signer').signer, settledBy, entrants };
  });
}

function scoresOf(
  shape: Shape,
  forecasts: ScoredForecast[],
): Pick<Unranked, MeanScore | 'correct' | 'accuracy' | 'accuracyInterval' | 'ece' | 'calibration' | 'coverage'> {
  const settled = forecasts.length;
  const estimate = (name: MeanScore, range: Interval): TrackRecord['points'] => {
    const found = estimateMean(meansByEvent(forecasts, shapeScore(name)), range);
    return found && { mean: found.mean, interval: found.interval, challenges: found.events };
  };
  const calls = forecasts.map(shapeScore('correct')).filter((one) => !Number.isNaN(one));
  const correct = calls.length > 0 ? sumOf(calls) : null;
  const calibration = totalsOf(forecasts).calibration();
  const levels = settled > 0 ? (shapeOf({ shape }).measures.intervals?.levels ?? []) : [];
  return {
    correct,
    accuracy: correct === null ? null : correct / settled,
    accuracyInterval: correct === null ? null : wilsonInterval(correct, settled),
    points: estimate('points', [0, 100]),
    brier: estimate('brier', UNIT),
    rankedProbability: estimate('rankedProbability', UNIT),
    scaledCrps: estimate('scaledCrps', NOT_NEGATIVE),
    crps: estimate('crps', NOT_NEGATIVE),
    scaledWis: estimate('scaledWis', NOT_NEGATIVE),
    wis: estimate('wis', NOT_NEGATIVE),
    ece: calibration?.ece ?? null,
    calibration: calibration?.points ?? [],
    coverage: levels.flatMap((level, at) => {
      const holds = shapeScore(required(HOLDING[at], 'interval'));
      const given = forecasts.map(holds).filter((one) => !Number.isNaN(one));
      const shares = meansByEvent(forecasts, holds).map(({ value }) => value);
      if (shares.length === 0) return [];
      const band = wilsonInterval(sumOf(shares), shares.length);
      return { level, inside: sumOf(given), of: given.length, share: meanOf(shares), band };
    }),
  };
}

/** `row` is missing for a forecaster whose every answer was late. */
function recordOf(db: Reader, shape: Shape, variant: VariantRow, row: Row | undefined, entered: Entered[]): Unranked {
  const { forecaster, forecasterId, signer, type, version } = variant;
  const forecasts = row?.forecasts ?? [];
  const { unresolved = 0, disputed = 0, cancelled = 0 } = row?.excluded.counts() ?? {};
  const scored = new Set(forecasts.map(({ event }) => event));
  const joinedAt = recordedAtOf(db, forecaster);
  const isSkipped = (one: Entered): boolean =>
    one.settledBy !== null &&
    one.signer === signer &&
    (one.event.row.scheduledClose ?? 0) > joinedAt &&
    !one.entrants.has(forecaster) &&
    !scored.has(one.event);
  const entrant = row?.identity.derived
    ? { id: forecasterId, name: row.identity.label, displayName: variant.displayName, type, version }
    : entrantAt(db, forecaster);
  return {
    forecaster: row?.identity.arm ? { ...entrant, name: row.identity.label, displayName: row.identity.label } : entrant,
    shape,
    provisional: scored.size < MIN_EVENTS,
    settled: scored.size,
    settledByHand: entered.filter(({ event, settledBy }) => settledBy === 'person' && scored.has(event)).length,
    corrected: [...scored].filter(({ row: own }) => own.official !== null).length,
    open: unresolved + disputed,
    late: entered.filter(({ entrants }) => entrants.get(forecaster)).length,
    cancelled,
    skipped: entered.filter(isSkipped).length,
    ...scoresOf(shape, forecasts),
  };
}

const UNPLACED: Placing = {
  rank: null,
  tiedAt: null,
  adjusted: null,
  answered: 0,
  rival: null,
  verdict: null,
  basis: null,
  evidence: null,
};

/** Rows that have no rank keep the order that they are given in. */
function placingsOf(rows: Row[], judge: Judge, vectorOf: VectorOf): Map<Row, Placing> {
  const tables = Map.groupBy(rows, ({ identity }) => identity.provenance).values();
  return new Map(
    tables.flatMap((table) => {
      const eventsOf = (some: Row[]): number =>
        new Set(some.flatMap(({ forecasts }) => forecasts.map(({ event }) => questionOf(event)))).size;
      const field = eventsOf(table);
      const places = placesOf(table, new Map(table.map((row) => [row, judge(row, null)])), vectorOf);
      return Array.from(standingsOf(places, judge), ([row, { rank, tiedAt, loss, rival }]): [Row, Placing] => {
        const { verdict = null, basis = null, evidence = null } = rival?.judgement ?? {};
        const [answered, adjusted] = [eventsOf([row]) / field, table.length > 1 ? loss : null];
        return [
          row,
          { rank, tiedAt, adjusted, answered, rival: rival?.row.identity.label ?? null, verdict, basis, evidence },
        ];
      });
    }),
  );
}

/** The leaderboard of one shape: a track record for each forecaster version, ranked on the shape's own loss. */
export function readShapeLeaderboard(db: Source, settings: ScoreSettings, registered?: Registered): ShapeLeaderboard {
  const { filter } = settings;
  const { shape } = filter;
  if (!shape) throw new UserError('Name a shape.');
  const selection = select(db, settings);
  const { rows, excluded, events } = selection;
  const variants = readVariants(db).filter(
    (one) => one.arm?.study === filter.study && isAmong(filter.forecasters, one) && wasAskedAs(filter, one),
  );
  const entered = enteredIn(db, events, variants);
  // One whose calls only failed has entered nothing.
  const own = rows.flatMap((row) => {
    const { failed: _, ...others } = row.excluded.counts();
    const hasEntered = row.forecasts.length > 0 || Object.keys(others).length > 0;
    return row.variant && hasEntered ? { variant: row.variant, row } : [];
  });
  const listed = new Set(own.map(({ variant }) => variant.forecaster));
  const onlyLate = [...new Map(variants.map((one) => [one.forecaster, one])).values()].filter(
    ({ forecaster }) => !listed.has(forecaster) && entered.some(({ entrants }) => entrants.get(forecaster)),
  );
  const all = [...own, ...onlyLate.map((variant) => ({ variant, row: undefined }))]
    .map(({ variant, row }) => {
      const losses = meansByEvent(row?.forecasts ?? [], lossIn).map(({ value }) => value);
      const record = recordOf(db, shape, variant, row, entered);
      const loss = losses.length > 0 ? meanOf(losses) : Number.MAX_VALUE;
      return { record, seq: variant.forecaster, loss, row };
    })
    .sort((a, b) => Number(a.record.provisional) - Number(b.record.provisional) || a.loss - b.loss || a.seq - b.seq);
  const scored = all.flatMap(({ row }) => (row?.forecasts.length ? row : []));
  const placings = placingsOf(scored, judgeOf(db, selection, registered), selection.vectorOf);
  const isImported = ({ forecaster }: TrackRecord): number => Number(forecaster.type === 'imported');
  // The mean scores of answers at different levels say nothing of which is better.
  const fairLoss = (record: TrackRecord): number => (isAdjusted ? record.adjusted : null) ?? Number.MAX_VALUE;
  const placed = all.map(({ record, row }) => ({ ...record, ...((row && placings.get(row)) ?? UNPLACED) }));
  const isAdjusted = showsAdjusted(placed);
  const records = placed.toSorted(
    (a, b) =>
      isImported(a) - isImported(b) ||
      (a.rank ?? Number.MAX_VALUE) - (b.rank ?? Number.MAX_VALUE) ||
      fairLoss(a) - fairLoss(b),
  );
  return { settings, excluded, records };
}

/** Of those who entered, so with no derived forecaster. Only settled answers reach a number, so anyone may read them. */
export function readTrackRecords(db: Source, { arenas }: OfArenas = {}): TrackRecords {
  if (arenas) {
    const views = shapes.options.flatMap((shape) => standingsView(db, arenas, shape) ?? []);
    const records = views.flatMap((view) => readShapeLeaderboard(db, view, arenaTries(db, ...arenas)).records);
    return { notice: NOT_ADVICE, records };
  }
  const forecasters = db.all<{ name: string }>('SELECT name FROM forecasters').map(({ name }) => name);
  const records = shapes.options
    .filter((shape) => db.get('SELECT 1 FROM events WHERE shape = ?', shape))
    .flatMap((shape) => readShapeLeaderboard(db, scoreSettings.parse({ filter: { shape, forecasters } })).records);
  return { notice: NOT_ADVICE, records };
}

/** The settled answers behind a track record, or behind one bin of its reliability diagram, latest first. */
export function readResults(db: Source, { forecaster, shape, bin, settings, limit }: RecordQuery): RecordResults {
  const { rows } = select(db, scoreSettings.parse({ ...settings, filter: { ...settings?.filter, shape } }));
  return rows
    .flatMap(({ identity, forecasts }) => (identity.forecasterId === forecaster ? forecasts : []))
    .filter(({ columns, at }) => bin === undefined || columns.binCount[at * BINS + bin])
    .sort((a, b) => b.event.row.seq - a.event.row.seq)
    .slice(0, limit)
    .map(({ event: { row }, columns, at, derived }) => {
      const { rule, observed } = required(loadEvent(db, row, 'normalized').settlement, 'settlement');
      const answer = derived?.answer ?? answerAt(db, columns.seq[at] ?? 0);
      const result = endingInWords(rule, observed);
      const score = scoreAnswer(rule, answer, observed);
      const challenge = isChallenge(row.key) ? splitEventKey(row.key).outsideId : idAt(db, row.seq);
      return { challenge, event: row.key, title: row.title, rule, answer, result, score };
    });
}
