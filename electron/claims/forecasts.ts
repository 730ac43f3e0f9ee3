import type { Claim, ClaimFilter } from '../../shared/contract/claims.ts';
import type { Standing } from '../../shared/model/common.ts';
import { required } from '../../shared/model/errors.ts';
import type { Position } from '../../shared/model/position.ts';
import { toInstant } from '../../shared/model/time.ts';
import { marketProbability } from '../../shared/scoring/price.ts';
import { readEntry } from '../ledger/entries.ts';
import { citedSources, sourceSet } from '../ledger/queries/claims.ts';
import { type EventRow, getEvent, searchable } from '../ledger/queries/events.ts';
import { getRound } from '../ledger/queries/rounds.ts';
import { readVariants, type VariantRow } from '../ledger/queries/variants.ts';
import { isHidden } from '../ledger/seen.ts';
import type { Reader } from '../ledger/sql.ts';
import { unpackVector, VOID, valueAt } from '../ledger/vectors.ts';
import { readPositions } from './positions.ts';
import { type Proposition, readPropositions } from './rule.ts';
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
}

/** One version of an event, with the propositions of it that the filter lets through. */
interface Subject {
  event: EventRow;
  outcomes: Float64Array;
  isBlind: boolean;
  propositions: Proposition[];
}

function* rowsOf(db: Reader, filter: ClaimFilter, from: number): Generator<Row> {
  const words = JSON.stringify(searchable(filter.search).split(/\s+/).filter(Boolean));
  const event = filter.group?.by === 'event' ? filter.group.key : null;
  const sql = `SELECT f.seq, id, event, round, f.version, variant, made_at AS madeAt, standing, probabilities
    FROM forecasts f CROSS JOIN events e ON e.seq = f.event CROSS JOIN entries ON entries.seq = f.seq
    WHERE f.seq <= ? AND sample IS NULL AND standing = coalesce(?, standing) AND drifted >= ? AND e.key = coalesce(?, e.key)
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

function readSubject(db: Reader, row: Row, { status, drifted }: ClaimFilter): Subject {
  const event = getEvent(db, row.event);
  const outcomes = unpackVector(event.outcomes);
  const propositions = readPropositions(db, row.version, event.version).filter(({ slot, changes }) => {
    const isOpen = valueAt(outcomes, slot) === null && event.settledAt === null;
    return (!drifted || changes.length > 0) && (status === undefined || isOpen === (status === 'open'));
  });
  return { event, outcomes, propositions, isBlind: event.settledAt === null && isHidden(db, event.key) };
}

function inWords(outcome: number | null): string | null {
  if (outcome === null) return null;
  return outcome === VOID ? 'void' : outcome === 1 ? 'yes' : 'no';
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
  return subject.propositions.map(({ market, slot, text, criteria, source, changes }) => ({
    claim_id: `${row.id}:${market.id}`,
    claim_text: text,
    resolution_criteria: criteria,
    resolution_source: source,
    ...provenance,
    stated_distribution: required(valueAt(stated, slot), 'probability'),
    market_price_at_action: priceAt(slot),
    base_rate: body.baseRate?.probability ?? null,
    reference_class: body.baseRate?.referenceClass ?? null,
    assumptions: body.assumptions ?? [],
    kind: 'market',
    event: subject.event.key,
    forecaster: variant.name,
    forecaster_id: variant.forecasterId,
    prompt_id: variant.promptId,
    provenance: row.standing,
    study: variant.arm && `${variant.arm.study}: ${variant.arm.name}`,
    revises: body.revises?.id ?? null,
    rule_changes: changes,
    outcome: inWords(valueAt(subject.outcomes, slot)),
  }));
}

function statementOf(db: Reader, row: Row, variant: VariantRow, subject: Subject, held: Position[]): Statement {
  const { event, propositions, isBlind } = subject;
  return {
    seq: row.seq,
    event: event.key,
    title: event.title,
    forecaster: variant.name,
    count: propositions.length,
    isHidden: isBlind && variant.type !== 'person',
    reveals: event.settledAt === null && !isBlind,
    stakes: held
      .filter((one) => propositions.some(({ market }) => market.id === one.market))
      .map((one) => one.stakeUsd),
    grounds() {
      const { body } = readEntry(db, row.seq, 'forecast');
      return { sources: citedSources(db, body), assumptions: body.assumptions ?? [] };
    },
    claims: () => claimsOf(db, row, variant, subject),
  };
}

/** Forecasts on market events, newest first from the entry `from`. The members of a pool are no claims of their own. */
export function* forecastStatements(db: Reader, filter: ClaimFilter, from: number): Generator<Statement> {
  const variants = new Map(readVariants(db).map((variant) => [variant.seq, variant]));
  const positions = Map.groupBy(
    readPositions(db).map(({ body }) => body),
    ({ forecast }) => forecast,
  );
  const last = filter.latest ? lastWords(db) : null;
  const subjects = new Map<number, Subject>();
  for (const row of rowsOf(db, filter, from)) {
    const variant = required(variants.get(row.variant), 'variant');
    const held = positions.get(row.id) ?? [];
    const stands = last === null || (last.has(row.seq) && variant.arm === null);
    if ((filter.forecaster ?? variant.name) !== variant.name || (!stands && held.length === 0)) continue;
    if (subjects.size >= REMEMBERED) subjects.clear();
    const subject = subjects.get(row.version) ?? readSubject(db, row, filter);
    subjects.set(row.version, subject);
    const stated = unpackVector(row.probabilities);
    const propositions = subject.propositions.filter(
      ({ slot, market }) => valueAt(stated, slot) !== null && (stands || held.some((one) => one.market === market.id)),
    );
    if (propositions.length > 0) yield statementOf(db, row, variant, { ...subject, propositions }, held);
  }
}
