import {
  type Claim,
  type ClaimCount,
  type ClaimFilter,
  type ClaimPage,
  type ClaimQuery,
  claimFilter,
} from '../../shared/contract/claims.ts';
import { required } from '../../shared/model/errors.ts';
import { toInstant } from '../../shared/model/time.ts';
import { endingInWords } from '../../shared/presentation/challenge-words.ts';
import { marketProbability } from '../../shared/scoring/price.ts';
import { answer, type Rule } from '../../shared/shapes/index.ts';
import { readEntry } from '../ledger/entries.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { sourcesBehind, sourceSet } from '../ledger/queries/claims.ts';
import type { EventRow } from '../ledger/queries/events.ts';
import { getRound } from '../ledger/queries/rounds.ts';
import { memoized, type Reader } from '../ledger/sql.ts';
import { unpackVector, VOID, valueAt } from '../ledger/vectors.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Disclosed } from '../platform/routes.ts';
import { isShaped, ruleOfEvent } from '../scoring/table/load.ts';
import { type ClaimReader, latestForecasts, type Match, matchesOf } from './select.ts';

function inWords(outcome: number | null): string | null {
  if (outcome === null) return null;
  return outcome === VOID ? 'void' : outcome === 1 ? 'yes' : 'no';
}

function endingOf(db: Reader, { resolution }: EventRow, rule: Rule): string | null {
  if (resolution === null) return null;
  const { body } = readEntry(db, resolution, 'resolution');
  return body.cancelled ? 'cancelled' : (body.outcome ?? endingInWords(rule, body));
}

function distributionOf(stated: unknown): Claim['stated_distribution'] {
  const given = answer.parse(stated);
  return 'probability' in given ? given.probability : given;
}

function claimsOf(
  db: Reader,
  { row, variant, event, eventId, isBlind, propositions }: Match,
  current: Set<number>,
): Claim[] {
  const { body } = readEntry(db, row.seq, 'forecast');
  const { settings } = readEntry(db, body.forecaster, 'forecaster').body;
  const model = settings?.model ?? body.modelVersion;
  const round = getRound(db, row.round);
  const [stated, outcomes] = [unpackVector(row.probabilities), unpackVector(event.outcomes)];
  const [yesAsks, noAsks] = [unpackVector(round.yesAsks), unpackVector(round.noAsks)];
  const priceAt = (slot: number): number | null => {
    const [yes, no] = [valueAt(yesAsks, slot), valueAt(noAsks, slot)];
    return isBlind || yes === null || no === null ? null : marketProbability(yes, no, 'normalized');
  };
  const sources = sourceSet(sourcesBehind(db, body));
  const rule = isShaped(event) ? ruleOfEvent(db, event) : null;
  return propositions.map((one) => ({
    claim_id: one.market ? `${row.id}:${one.market.id}` : row.id,
    claim_text: one.text,
    resolution_criteria: one.criteria,
    resolution_source: one.source,
    source_set: sources,
    written_at: toInstant(row.madeAt),
    // The entry's id, which a claim also gives, names every setting.
    model_version: `${variant.name} v${variant.version}${model ? ` (${model})` : ''}`,
    prompt_version: variant.promptName
      ? `${variant.promptName} v${variant.promptVersion}`
      : (body.promptVersion ?? null),
    stated_distribution: one.market ? required(valueAt(stated, one.slot), 'probability') : distributionOf(body.answer),
    market_price_at_action: one.market && priceAt(one.slot),
    base_rate: body.baseRate?.probability ?? null,
    reference_class: body.baseRate?.referenceClass ?? null,
    assumptions: body.assumptions ?? [],
    kind: one.market ? 'market' : 'challenge',
    event: eventId,
    forecaster: variant.displayName,
    forecaster_id: variant.forecasterId,
    prompt_id: variant.promptId,
    provenance: row.standing,
    study: variant.arm && `${variant.arm.study}: ${variant.arm.name}`,
    revises: body.revises?.id ?? null,
    revision_reason: body.revises?.reason ?? null,
    superseded: !current.has(row.seq),
    rule_changes: one.changes,
    outcome: one.market ? inWords(valueAt(outcomes, one.slot)) : endingOf(db, event, required(rule, 'rule')),
    ...(rule && 'isDate' in rule && { is_date: rule.isDate }),
  }));
}

function readPage(ledger: Ledger, query: ClaimQuery, revealed: Set<string>): ClaimPage {
  const claims: Claim[] = [];
  const lastByEvent = new Map<number, Set<number>>();
  for (const match of matchesOf(ledger, query, query.from?.seq)) {
    if (match.isHidden) continue;
    const { seq } = match.row;
    const skip = seq === query.from?.seq ? query.from.skip : 0;
    const end = skip + query.limit - claims.length;
    if (end > skip) {
      const current = memoized(lastByEvent, match.event.seq, () => latestForecasts(ledger.db, match.event.seq));
      claims.push(...claimsOf(ledger.db, match, current).slice(skip, end));
      if (match.reveals) revealed.add(match.event.key);
    }
    if (end < match.propositions.length) return { claims, next: { seq, skip: end } };
  }
  return { claims, next: null };
}

/** Those of one forecast of the reader's. */
export function claimsIn(ledger: Ledger, forecast: number, reader: ClaimReader): Claim[] {
  const [match] = matchesOf(ledger, { ...claimFilter.parse({}), reader, only: forecast }, forecast);
  return match ? claimsOf(ledger.db, match, latestForecasts(ledger.db, match.event.seq)) : [];
}

export function listClaims({ ledger }: Dependencies, query: ClaimQuery): Disclosed<ClaimPage> {
  const revealed = new Set<string>();
  const page = ledger.read(() => readPage(ledger, query, revealed));
  return { result: page, events: [...revealed] };
}

export function countClaims({ ledger }: Dependencies, filter: ClaimFilter): ClaimCount {
  return ledger.read(() => {
    const counts = { claims: 0, hidden: 0 };
    for (const { isHidden, propositions } of matchesOf(ledger, filter))
      counts[isHidden ? 'hidden' : 'claims'] += propositions.length;
    return counts;
  });
}
