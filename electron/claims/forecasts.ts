import type { Claim, ClaimFilter } from '../../shared/contract/claims.ts';
import type { Standing } from '../../shared/model/common.ts';
import { required } from '../../shared/model/errors.ts';
import { isChallenge, splitEventKey } from '../../shared/model/event-key.ts';
import type { Forecast } from '../../shared/model/forecast.ts';
import type { Position } from '../../shared/model/position.ts';
import { toInstant } from '../../shared/model/time.ts';
import { marketProbability } from '../../shared/scoring/price.ts';
import { answer } from '../../shared/shapes/index.ts';
import { readEntry } from '../ledger/entries.ts';
import { citedSources, sourceSet } from '../ledger/queries/claims.ts';
import { type EventRow, getEvent, searchable } from '../ledger/queries/events.ts';
import { getRound } from '../ledger/queries/rounds.ts';
import { readVariants, type VariantRow } from '../ledger/queries/variants.ts';
import { isHiddenAt } from '../ledger/seen.ts';
import type { Reader } from '../ledger/sql.ts';
import { unpackVector, VOID, valueAt } from '../ledger/vectors.ts';
import { entrantAt } from '../questions/challenges/store.ts';
import { readPositions } from './positions.ts';
import type { Claimed } from './rule.ts';
import { readClaimed } from './rule.ts';
import type { Statement } from './statement.ts';
import { modelVersion, promptVersion } from './versions.ts';

const BATCH = 500;
const REMEMBERED = 2000;

interface Row {
  seq: number;
  id: string;
  event: number;
  round: number;
  version: number;
  variant: number;
  madeAt: number | null;
  standing: Standing;
  probabilities: Buffer;
  sealed: number;
}

/** One version of an event, with the propositions of it that the filter lets through. */
interface Subject {
  event: EventRow;
  outcomes: Float64Array;
  isBlind: boolean;
  propositions: Claimed[];
}

function* rowsOf(db: Reader, filter: ClaimFilter, from: number): Generator<Row> {
  const words = JSON.stringify(searchable(filter.search).split(/\s+/).filter(Boolean));
  const event = filter.group?.by === 'event' ? filter.group.key : null;
  const sql = `SELECT f.seq, id, event, round, f.version, variant, made_at AS madeAt, standing, probabilities, sealed
    FROM forecasts f CROSS JOIN events e ON e.seq = f.event CROSS JOIN entries ON entries.seq = f.seq
    WHERE f.seq <= ? AND sample IS NULL AND standing = coalesce(?, standing) AND drifted >= ? 
      AND coalesce(? IN (e.key, substr(e.key, instr(e.key, ':') + 1)), 1)
      AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE instr(e.search, value) = 0)
    ORDER BY f.seq DESC LIMIT ${BATCH}`;
  for (let seq = from; seq > 0; ) {
    const rows = db.all<Row>(sql, seq, filter.provenance ?? null, Number(filter.drifted), event, words);
    yield* rows;
    seq = (rows[BATCH - 1]?.seq ?? 0) - 1;
  }
}

/** A later answer of another provenance, such as a late one, takes nothing back. */
function lastWords(db: Reader): Set<number> {
  const sql = `SELECT seq FROM (
      SELECT f.seq, row_number() OVER (
        PARTITION BY f.event, variant, standing ORDER BY taken_at DESC, made_at DESC, f.seq DESC) AS place
      FROM forecasts f JOIN rounds r ON r.seq = f.round WHERE sample IS NULL)
    WHERE place = 1`;
  return new Set(db.all<{ seq: number }>(sql).map(({ seq }) => seq));
}

function readSubject(db: Reader, row: Row, { status, drifted }: ClaimFilter, now: number): Subject {
  const event = getEvent(db, row.event);
  const outcomes = unpackVector(event.outcomes);
  const propositions = readClaimed(db, row.version, event).filter((one) => {
    const isOpen = (!one.market || valueAt(outcomes, one.slot) === null) && event.settledAt === null;
    return (!drifted || one.changes.length > 0) && (status === undefined || isOpen === (status === 'open'));
  });
  return { event, outcomes, propositions, isBlind: isHiddenAt(db, event, now) };
}

function inWords(outcome: number | null): string | null {
  if (outcome === null) return null;
  return outcome === VOID ? 'void' : outcome === 1 ? 'yes' : 'no';
}

function endingOf(db: Reader, { resolution }: EventRow): string | null {
  if (resolution === null) return null;
  const { cancelled, outcome, value } = readEntry(db, resolution, 'resolution').body;
  return cancelled ? 'cancelled' : (outcome ?? value ?? null);
}

/** A claim names a challenge by its bare id. */
function eventOf({ key }: EventRow): string {
  return isChallenge(key) ? splitEventKey(key).outsideId : key;
}

function distributionOf(body: Forecast): Claim['stated_distribution'] {
  const given = answer.parse(body.answer);
  return 'probability' in given ? given.probability : given;
}

function claimsOf(db: Reader, row: Row, variant: VariantRow, subject: Subject): Claim[] {
  const { body } = readEntry(db, row.seq, 'forecast');
  const round = getRound(db, row.round);
  const [stated, yesAsks, noAsks] = [
    unpackVector(row.probabilities),
    unpackVector(round.yesAsks),
    unpackVector(round.noAsks),
  ];
  const priceAt = (slot: number): number | null => {
    const [yes, no] = [valueAt(yesAsks, slot), valueAt(noAsks, slot)];
    return subject.isBlind || yes === null || no === null ? null : marketProbability(yes, no, 'normalized');
  };
  const provenance = {
    source_set: sourceSet(citedSources(db, body)),
    written_at: toInstant(row.madeAt),
    model_version: modelVersion(db, body.forecaster),
    prompt_version: promptVersion(db, body.prompt),
  };
  const partsOf = (
    one: Claimed,
  ): Pick<Claim, 'claim_id' | 'kind' | 'stated_distribution' | 'market_price_at_action' | 'outcome'> =>
    one.market
      ? {
          claim_id: `${row.id}:${one.market.id}`,
          kind: 'market',
          stated_distribution: required(valueAt(stated, one.slot), 'probability'),
          market_price_at_action: priceAt(one.slot),
          outcome: inWords(valueAt(subject.outcomes, one.slot)),
        }
      : {
          claim_id: row.id,
          kind: 'challenge',
          stated_distribution: distributionOf(body),
          market_price_at_action: null,
          outcome: endingOf(db, subject.event),
        };
  return subject.propositions.map((one) => ({
    ...partsOf(one),
    claim_text: one.text,
    resolution_criteria: one.criteria,
    resolution_source: one.source,
    ...provenance,
    base_rate: body.baseRate?.probability ?? null,
    reference_class: body.baseRate?.referenceClass ?? null,
    assumptions: body.assumptions ?? [],

    event: eventOf(subject.event),
    forecaster: variant.name,
    forecaster_id: variant.forecasterId,
    prompt_id: variant.promptId,
    provenance: row.standing,
    study: variant.arm && `${variant.arm.study}: ${variant.arm.name}`,
    revises: body.revises?.id ?? null,
    rule_changes: one.changes,
  }));
}

function statementOf(db: Reader, row: Row, variant: VariantRow, subject: Subject, held: Position[]): Statement {
  const { event, propositions, isBlind } = subject;
  return {
    seq: row.seq,
    event: eventOf(event),
    title: event.title,
    forecaster: variant.name,
    count: propositions.length,
    isHidden: isBlind && variant.type !== 'person',
    reveals: event.settledAt === null && !isBlind && !event.sealed,
    stakes: held
      .filter((one) => propositions.some(({ market }) => market?.id === one.market))
      .map((one) => one.stakeUsd),
    restsOn() {
      const { body } = readEntry(db, row.seq, 'forecast');
      return { sources: citedSources(db, body), assumptions: body.assumptions ?? [] };
    },
    claims: () => claimsOf(db, row, variant, subject),
  };
}

/** Forecasts, newest first from the entry `from`. The members of a pool are no claims of their own. */
export function* forecastStatements(db: Reader, filter: ClaimFilter, from: number, now: number): Generator<Statement> {
  const variants = new Map(readVariants(db).map((variant) => [variant.seq, variant]));
  const positions = Map.groupBy(
    readPositions(db).map(({ body }) => body),
    ({ forecast }) => forecast,
  );
  const last = filter.latest ? lastWords(db) : null;
  const subjects = new Map<number, Subject>();
  for (const row of rowsOf(db, filter, from)) {
    const known = required(variants.get(row.variant), 'variant');
    const variant = row.sealed && known.isMerged ? { ...known, name: entrantAt(db, known.forecaster).name } : known;
    const held = positions.get(row.id) ?? [];
    const stands = last === null || (last.has(row.seq) && variant.arm === null);
    if ((filter.forecaster ?? variant.name) !== variant.name || (!stands && held.length === 0)) continue;
    if (subjects.size >= REMEMBERED) subjects.clear();
    const subject = subjects.get(row.version) ?? readSubject(db, row, filter, now);
    subjects.set(row.version, subject);
    const stated = unpackVector(row.probabilities);
    const propositions = subject.propositions.filter(
      (one) =>
        !one.market ||
        (valueAt(stated, one.slot) !== null && (stands || held.some(({ market }) => market === one.market.id))),
    );
    if (propositions.length > 0) yield statementOf(db, row, variant, { ...subject, propositions }, held);
  }
}
