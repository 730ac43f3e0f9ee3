import { required } from '../../shared/model/errors.ts';
import type { Market } from '../../shared/model/question.ts';
import { type Change, changesBetween } from '../../shared/model/rule-change.ts';
import { criteriaOf } from '../../shared/shapes/wording.ts';
import { readVersion } from '../ledger/entries.ts';
import { wordingOf } from '../ledger/queries/claims.ts';
import type { EventRow } from '../ledger/queries/events.ts';
import type { Reader } from '../ledger/sql.ts';
import { unpackVector } from '../ledger/vectors.ts';

/** What a claim on one market says, under one version of its event. */
export interface Proposition {
  market: Market;
  slot: number;
  text: string;
  criteria: string | null;
  source: string | null;
  /** How the current version reads otherwise. Another market's rule and the close are no part of this claim. */
  changes: Change[];
}

/** A question with a shape is one claim: the whole answer. Its rule is frozen, so it cannot drift. */
export type Claimed = Proposition | (Omit<Proposition, 'market' | 'slot'> & { market: null });

export function readClaimed(db: Reader, version: number, event: EventRow): Claimed[] {
  if (event.shape === 'markets') return readPropositions(db, version, event.version);
  const terms = readVersion(db, version).body;
  const { criteria = null, resolutionSource: source = null } = criteriaOf(terms);
  return [{ market: null, text: terms.title, criteria, source, changes: [] }];
}

export function readPropositions(db: Reader, version: number, current: number): Proposition[] {
  const terms = readVersion(db, version).body;
  const now = version === current ? terms : readVersion(db, current).body;
  const marketsNow = new Map(now.markets.map((market) => [market.id, [market]]));
  const row = db.get<{ slots: Buffer }>('SELECT slots FROM versions WHERE seq = ?', version);
  const slots = unpackVector(required(row, 'version').slots);
  return terms.markets.map((market, index) => ({
    market,
    slot: required(slots[index], 'slot'),
    ...wordingOf(terms, market),
    source: terms.resolutionSource ?? null,
    changes: changesBetween(
      { ...terms, markets: [market] },
      { ...now, markets: marketsNow.get(market.id) ?? [] },
    ).filter(({ part }) => part !== 'scheduledClose'),
  }));
}
