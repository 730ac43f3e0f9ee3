import type { Outcome, Resolution, Result } from '../../../shared/model/resolution.ts';
import { findBlob } from '../../ledger/blobs.ts';
import { readEntry, readHead } from '../../ledger/entries.ts';
import { resolutionsOf } from '../../ledger/queries/resolutions.ts';
import type { Reader } from '../../ledger/sql.ts';

/** The user put one set of outcomes in the place of others. */
interface Overruling {
  seq: number;
  stands: Outcome[];
  over: Outcome[][];
}

function outcomesIn(db: Reader, resolution: string): Outcome[] {
  return readEntry(db, resolution, 'resolution').body.outcomes;
}

/** A sync always keeps the venue's public record as its evidence, and what comes from a file has no stamp. */
function isByHand(db: Reader, { written, evidence }: Resolution): boolean {
  return written !== undefined && (evidence === undefined || findBlob(db, evidence)?.salt.length !== 0);
}

function overrulings(db: Reader, event: number): Overruling[] {
  const { author } = readHead(db);
  const resolutions = resolutionsOf(db, event, author).flatMap(({ seq, signer }) => {
    const { body } = readEntry(db, seq, 'resolution');
    if (signer !== author || !isByHand(db, body)) return [];
    return { seq, stands: body.outcomes, over: [body.replaces ? outcomesIn(db, body.replaces.id) : []] };
  });
  const rulings = db.all<{ seq: number }>('SELECT seq FROM rulings WHERE event = ?', event).flatMap(({ seq }) => {
    const { body } = readEntry(db, seq, 'decision');
    if (body.type !== 'resolution') return [];
    return { seq, stands: outcomesIn(db, body.stands), over: body.over.map((id) => outcomesIn(db, id)) };
  });
  return [...resolutions, ...rulings].sort((a, b) => a.seq - b.seq);
}

/**
 * The ids of the markets whose result is the user's own word, by a dispute or by a ruling between signers. One that
 * they have put back to the result that they first overruled follows its venue again.
 */
export function overruledMarkets(db: Reader, event: number): Set<string> {
  const overruled = new Map<string, Result | undefined>();
  for (const { stands, over } of overrulings(db, event)) {
    const rivals = over.map((outcomes) => new Map(outcomes.map(({ market, result }) => [market, result])));
    for (const { market, result } of stands) {
      const rival = rivals.find((results) => results.get(market) !== result);
      if (!rival) continue;
      if (!overruled.has(market)) overruled.set(market, rival.get(market));
      else if (overruled.get(market) === result) overruled.delete(market);
    }
  }
  return new Set(overruled.keys());
}
