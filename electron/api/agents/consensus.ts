import type { AgentConsensus } from '../../../shared/contract/agent-api.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type EventRow, readMarkets } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';
import { unpackVector, valueAt } from '../../ledger/vectors.ts';
import { challengeConsensus } from '../../questions/challenges/read.ts';
import { FEWEST_FOR_CONSENSUS } from '../../questions/challenges/store.ts';
import { challengeFor, eventFor, namesChallenge } from './events.ts';
import type { Caller } from './tokens.ts';

/** Each forecaster's last live word. One that was written after the result would show in the change of the mean. */
const LAST_WORDS = `SELECT probabilities, max(made_at) FROM forecasts f JOIN variants v ON v.seq = f.variant
    JOIN forecasters who ON who.seq = v.forecaster JOIN entries ON entries.seq = f.seq
  WHERE event = +? AND recorded_at <= ? AND standing = 'live' AND sample IS NULL AND study IS NULL GROUP BY who.signer, who.type, who.name`;

function marketConsensus(db: Reader, event: EventRow): AgentConsensus['consensus'] {
  const vectors = db.column<Buffer>(LAST_WORDS, event.seq, event.settledAt).map(unpackVector);
  const probabilities = readMarkets(db, event.seq).flatMap(({ id, label }, slot) => {
    const stated = vectors.flatMap((vector) => valueAt(vector, slot) ?? []);
    if (stated.length < FEWEST_FOR_CONSENSUS) return [];
    return { outcome: label, market: id, entrants: stated.length, probability: meanOf(stated) };
  });
  return probabilities.length > 0 ? { entrants: vectors.length, probabilities, mean: null } : null;
}

/** A market that has closed can reopen, so its consensus waits for the result. A challenge's deadline never moves. */
export function readConsensus(ledger: Ledger, key: string, agent: Caller): AgentConsensus {
  const whyNot = (when: string): string =>
    `It appears ${when}, where ${FEWEST_FOR_CONSENSUS} or more answered in time.`;
  return ledger.read((db) => {
    if (namesChallenge(key)) {
      const consensus = challengeConsensus(db, challengeFor(db, key, agent), ledger.now());
      return { consensus, whyNot: consensus ? null : whyNot('after the deadline') };
    }
    const event = eventFor(db, key, agent);
    const consensus = event.settledAt === null ? null : marketConsensus(db, event);
    return { consensus, whyNot: consensus ? null : whyNot('once the event is resolved') };
  });
}
