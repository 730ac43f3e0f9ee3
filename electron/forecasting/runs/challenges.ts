import type { AskRequest } from '../../../shared/contract/challenges.ts';
import { countOf } from '../../../shared/model/format.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { challengesWhere, findChallenge, OWN_CHALLENGES } from '../../questions/challenges/store.ts';
import type { RunOrder } from './plan.ts';

/** The run that asks about some challenges, or about all of this workspace's that are open. */
export function challengeOrder(ledger: Ledger, { challenges: ids, ...request }: AskRequest): RunOrder {
  const { db } = ledger;
  const sql = `${OWN_CHALLENGES} AND resolution IS NULL AND scheduled_close > ? ORDER BY scheduled_close`;
  const named = ids?.map((id) => findChallenge(db, id)) ?? challengesWhere(db, sql, ledger.now());
  const challenges = [...new Map(named.map((one) => [one.seq, one])).values()];
  const [only, other] = challenges;
  const asked = [[...new Set(request.forecasters)].sort(), ids ? challenges.map(({ seq }) => seq) : 'open'];
  return {
    ...request,
    events: challenges.map(({ key }) => key),
    title: only && !other ? only.terms.title : countOf(challenges.length, 'challenge'),
    // Which challenges are open changes, and the run with its spend should stay the same.
    key: `challenge ${JSON.stringify(asked)}`,
  };
}
