import type { ClaimFilter, DriftedRule } from '../../shared/contract/claims.ts';
import { required } from '../../shared/model/errors.ts';
import { toInstant } from '../../shared/model/time.ts';
import { idAt, readVersion } from '../ledger/entries.ts';
import { getEvent } from '../ledger/queries/events.ts';
import type { Reader } from '../ledger/sql.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import { statementsOf } from './list.ts';
import { readPropositions } from './rule.ts';

function describeRule(db: Reader, key: string, version: number): DriftedRule {
  const event = getEvent(db, key);
  const changes = readPropositions(db, version, event.version).flatMap((proposition) => proposition.changes);
  return {
    event: key,
    title: event.title,
    version: idAt(db, version),
    amendedAt: toInstant(readVersion(db, event.version).recordedAt),
    claims: 0,
    forecasters: [],
    changes: [...new Map(changes.map((change) => [`${change.part} ${change.market}`, change])).values()],
  };
}

/** Only forecasts can drift: a challenge is never amended. */
export function listDrift({ ledger }: Dependencies, filter: ClaimFilter): DriftedRule[] {
  return ledger.read((db) => {
    const rules = new Map<number, DriftedRule>();
    for (const { seq, event, forecaster, count, isHidden } of statementsOf(ledger, { ...filter, drifted: true })) {
      if (isHidden) continue;
      const row = db.get<{ version: number }>('SELECT version FROM forecasts WHERE seq = ?', seq);
      const { version } = required(row, 'forecast');
      const rule = rules.get(version) ?? describeRule(db, event, version);
      rules.set(version, rule);
      rule.claims += count;
      if (!rule.forecasters.includes(forecaster)) rule.forecasters.push(forecaster);
    }
    return [...rules.values()].sort((a, b) => b.amendedAt.localeCompare(a.amendedAt));
  });
}
