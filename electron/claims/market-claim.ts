import type { Standing } from '../../shared/model/common.ts';
import type { Entry } from '../../shared/model/entry.ts';
import { UserError } from '../../shared/model/errors.ts';
import type { Position } from '../../shared/model/position.ts';
import { readEntry } from '../ledger/entries.ts';
import { type EventRow, getEvent } from '../ledger/queries/events.ts';
import { traderTest } from '../ledger/queries/names.ts';
import { readVariant, type VariantRow } from '../ledger/queries/variants.ts';
import type { Reader } from '../ledger/sql.ts';
import { unpackVector, valueAt } from '../ledger/vectors.ts';
import { type Proposition, readPropositions } from './rule.ts';

export interface MarketClaim extends Proposition {
  forecast: Entry<'forecast'>;
  event: EventRow;
  variant: VariantRow;
  standing: Standing;
  probability: number;
}

/** A position outlasts the withdrawal of the forecast that it was taken on. */
const CLAIMED = `SELECT event, version, variant, standing, probabilities FROM entries JOIN forecasts USING (seq)
    WHERE id = ? AND sample IS NULL
  UNION ALL SELECT event, version, variant, 'imported', vector FROM entries own JOIN withdrawn USING (seq)
    JOIN entries named ON named.id = own.body ->> 'round' JOIN round_entries ON round_entries.seq = named.seq
    WHERE own.id = ? AND variant IS NOT NULL`;

export function readMarketClaim(db: Reader, { forecast, market }: Pick<Position, 'forecast' | 'market'>): MarketClaim {
  const missing = new UserError(`This workspace has no claim on a market with the id "${forecast}:${market}".`);
  const row = db.get<{ event: number; version: number; variant: number; standing: Standing; probabilities: Buffer }>(
    CLAIMED,
    forecast,
    forecast,
  );
  if (!row) throw missing;
  const event = getEvent(db, row.event);
  const proposition = readPropositions(db, row.version, event.version).find((one) => one.market.id === market);
  const probability = proposition ? valueAt(unpackVector(row.probabilities), proposition.slot) : null;
  if (!proposition || probability === null) throw missing;
  const variant = readVariant(db, row.variant);
  return {
    ...proposition,
    forecast: readEntry(db, forecast, 'forecast'),
    event,
    variant,
    standing: row.standing,
    probability,
  };
}

/** A position goes by the name on its claim, so nobody trades on a teammate's but they. */
export function tradable(db: Reader, claim: MarketClaim): MarketClaim {
  if (traderTest(db)(claim.variant)) return claim;
  throw new UserError('That claim is someone else’s, and so are the positions on it.');
}

export function claimNamed(db: Reader, id: string): MarketClaim {
  const [forecast = '', ...market] = id.split(':');
  if (market.length > 0) return tradable(db, readMarketClaim(db, { forecast, market: market.join(':') }));
  throw new UserError(`"${id}" is no claim on a market. Only a market has a price to take a position at.`);
}
