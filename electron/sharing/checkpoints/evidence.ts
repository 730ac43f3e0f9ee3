import type { TimeEvidence, TimestampCheck } from '../../../shared/contract/checkpoints.ts';
import type { SignedRoot } from '../../../shared/model/checkpoint.ts';
import { earliest, toMillis } from '../../../shared/model/time.ts';
import { idAt, readEntry, readHead, readRoot } from '../../ledger/entries.ts';
import { type EventRow, eventNamed } from '../../ledger/queries/events.ts';
import { type ForecastRow, forecastsOf } from '../../ledger/queries/forecasts.ts';
import { originOf } from '../../ledger/queries/origins.ts';
import { checkSignedRoot } from '../../ledger/signing.ts';
import { memoized, type Reader } from '../../ledger/sql.ts';
import { closeOf } from '../../ledger/standing.ts';
import { unpackVector } from '../../ledger/vectors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { checkReceipt, type ProvenLedger, type ProvenLedgers } from '../bundles/format/proofs.ts';
import { checkTimestamp } from './token.ts';

/** An arena may have left thousands from an authority that is not trusted here. Giving up only understates. */
const MOST_TOKENS_TRIED = 50;

interface Recorded {
  seq: number;
  signed: SignedRoot;
  hasToken: boolean;
}

/** Earliest first. */
function readCheckpoints(db: Reader): Recorded[] {
  const sql = `SELECT seq, body -> 'signed' AS signed, body -> 'timestampToken' IS NOT NULL AS hasToken
    FROM entries WHERE kind = 'checkpoint' ORDER BY body ->> '$.signed.signedAt', seq`;
  return db
    .all<{ seq: number; signed: string; hasToken: number }>(sql)
    .map(({ seq, signed, hasToken }) => ({ seq, signed: JSON.parse(signed) as SignedRoot, hasToken: hasToken === 1 }));
}

/** A signer can keep two ledgers, so size and key are not enough: one tree must hold both the entry and the root. */
function coverage(db: Reader): (checkpoint: Recorded, entry: number) => boolean {
  const { author, size } = readHead(db);
  const proven: ProvenLedgers = new Map();
  const ledgers = new Map<number, ProvenLedger>();
  const ledgerIn = (receipt: number): ProvenLedger =>
    memoized(ledgers, receipt, () => checkReceipt(db, proven, readEntry(db, receipt, 'receipt').body, receipt));
  return ({ seq, signed }, entry) => {
    const origin = originOf(db, entry);
    if (signed.signer !== (origin?.signer ?? author) || signed.size < (origin?.position ?? entry)) return false;
    if (!checkSignedRoot(signed)) return false;
    if (!origin) return signed.size <= size && readRoot(db, signed.size) === signed.root;
    const { tree } = ledgerIn((originOf(db, seq) ?? origin).receipt);
    return tree.extends(signed) && tree.holds({ ...origin, seq: origin.position });
  };
}

interface Dated {
  kind: 'timestamp' | 'checkpoint';
  at: string;
  authority: string | null;
}

/** For an entry: the earliest trusted timestamp that covers it, then the earliest checkpoint. */
function datings(db: Reader, roots: string[]): (entry: number) => Promise<Dated[]> {
  const all = readCheckpoints(db);
  const covers = coverage(db);
  const tokens = new Map<number, Promise<TimestampCheck>>();
  const checkTokenAt = (seq: number): Promise<TimestampCheck> => {
    const { signed, timestampToken = '' } = readEntry(db, seq, 'checkpoint').body;
    return checkTimestamp(signed, timestampToken, roots);
  };
  return async (entry) => {
    const first = all.find((checkpoint) => covers(checkpoint, entry));
    if (!first) return [];
    const bySigner: Dated = { kind: 'checkpoint', at: first.signed.signedAt, authority: null };
    const stamped = all.values().filter((checkpoint) => checkpoint.hasToken && covers(checkpoint, entry));
    for (const { seq } of stamped.take(MOST_TOKENS_TRIED)) {
      const { at, authority } = await memoized(tokens, seq, () => checkTokenAt(seq));
      if (at !== null) return [{ kind: 'timestamp', at, authority }, bySigner];
    }
    return [bySigner];
  };
}

function strongest(event: EventRow, row: ForecastRow, dated: Dated[]): Omit<TimeEvidence, 'forecast' | 'isOwn'> {
  const deadline = earliest(closeOf(event), event.settledAt) ?? Number.POSITIVE_INFINITY;
  const best = dated.find(({ at }) => toMillis(at) < deadline);
  return {
    ...(best ?? { kind: row.writtenHere ? 'clock' : 'file', at: null, authority: null }),
    closeKnown: event.settledAt === null || event.endedAt !== null,
    decidedBefore: best ? unpackVector(event.finalAt).filter((time) => time <= toMillis(best.at)).length : 0,
    tooLateAt: dated[0] === best ? null : (dated[0]?.at ?? null),
  };
}

export async function readTimeEvidence(
  { ledger }: Dependencies,
  { event: name, roots }: { event: string; roots: string[] },
): Promise<TimeEvidence[]> {
  const { db } = ledger;
  const event = eventNamed(db, name);
  const datingsOf = datings(db, roots);
  return Promise.all(
    forecastsOf(db, event.seq).map(async (row) => ({
      forecast: idAt(db, row.seq),
      isOwn: originOf(db, row.seq) === undefined,
      ...strongest(event, row, await datingsOf(row.seq)),
    })),
  );
}
