import type { Claim, ClaimCount, ClaimFilter, ClaimPage, ClaimQuery } from '../../shared/contract/claims.ts';
import { readHead } from '../ledger/entries.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Disclosed } from '../platform/routes.ts';
import { forecastStatements } from './forecasts.ts';
import { groupsOf, type Statement } from './statement.ts';

/** Every statement with a claim that matches, newest first. Call it inside `ledger.read`, and leave out the hidden. */
export function* statementsOf(ledger: Ledger, filter: ClaimFilter, from?: number): Generator<Statement> {
  const { db } = ledger;
  const { group } = filter;
  const start = from ?? readHead(db).size;
  for (const statement of forecastStatements(db, filter, start, ledger.now())) {
    // The query has already kept to the event.
    if (!group || group.by === 'event' || groupsOf(statement, group.by).some(({ key }) => key === group.key))
      yield statement;
  }
}

function readPage(ledger: Ledger, query: ClaimQuery, revealed: Set<string>): ClaimPage {
  const claims: Claim[] = [];
  for (const statement of statementsOf(ledger, query, query.from?.seq)) {
    if (statement.isHidden) continue;
    const skip = statement.seq === query.from?.seq ? query.from.skip : 0;
    const end = skip + query.limit - claims.length;
    if (end > skip) {
      claims.push(...statement.claims().slice(skip, end));
      if (statement.reveals) revealed.add(statement.event);
    }
    if (end < statement.count) return { claims, next: { seq: statement.seq, skip: end } };
  }
  return { claims, next: null };
}

export function listClaims({ ledger }: Dependencies, query: ClaimQuery): Disclosed<ClaimPage> {
  const revealed = new Set<string>();
  const page = ledger.read(() => readPage(ledger, query, revealed));
  return { result: page, events: [...revealed] };
}

export function countClaims({ ledger }: Dependencies, filter: ClaimFilter): ClaimCount {
  return ledger.read(() => {
    const counts = { claims: 0, hidden: 0 };
    for (const { isHidden, count } of statementsOf(ledger, filter)) counts[isHidden ? 'hidden' : 'claims'] += count;
    return counts;
  });
}
