import { randomBytes } from 'node:crypto';
import { Integer } from 'asn1js';
import { MessageImprint, PKIStatus, TimeStampReq, TimeStampResp } from 'pkijs';
import type { CheckpointList, CheckpointView } from '../../../shared/contract/checkpoints.ts';
import { OUTSIDE_SERVICES } from '../../../shared/contract/services.ts';
import type { SignedRoot } from '../../../shared/model/checkpoint.ts';
import { checkpointText } from '../../../shared/proofs/checkpoint.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { ServiceError } from '../../../shared/model/service-error.ts';
import { readEntry, readHead } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { signRoot } from '../../ledger/signing.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { baseUrlOf } from '../../platform/net/base-url.ts';
import { requestUrl } from '../../platform/net/request.ts';
import { suppliedRoots } from './roots.ts';
import { checkTimestamp, readToken, timestampedBytes } from './token.ts';

const AUTHORITY = OUTSIDE_SERVICES.timestamp;
const LONGEST_REPLY = 64 * 1024;

function unreadable(what: string): ServiceError {
  return new ServiceError('unreadable', `${AUTHORITY.name} ${what}`);
}

function tokenIn(reply: Buffer): Buffer {
  let response: TimeStampResp;
  try {
    response = TimeStampResp.fromBER(new Uint8Array(reply));
  } catch {
    throw unreadable('answered with something that is not an RFC 3161 reply. Check its address.');
  }
  const { status } = response.status;
  if (status !== PKIStatus.granted && status !== PKIStatus.grantedWithMods) {
    throw new ServiceError('refusal', `${AUTHORITY.name} refused the request (status ${status}).`);
  }
  if (!response.timeStampToken) throw unreadable('granted the request, but sent no token.');
  return Buffer.from(response.timeStampToken.toSchema().toBER());
}

/** A sound token, in base64. It is kept even if its root is unknown here, as a reader may trust that root. */
export async function requestTimestamp(deps: Dependencies, signed: SignedRoot, signal?: AbortSignal): Promise<string> {
  // A leading 1 keeps the number positive and its encoding minimal.
  const nonce = new Integer({ valueHex: Uint8Array.of(1, ...randomBytes(15)) });
  const messageImprint = await MessageImprint.create('SHA-256', timestampedBytes(signed));
  const query = new TimeStampReq({ version: 1, messageImprint, nonce, certReq: true }).toSchema().toBER();
  const { bytes } = await requestUrl(deps, AUTHORITY, baseUrlOf(deps, 'timestamp'), {
    binary: { type: 'application/timestamp-query', bytes: new Uint8Array(query) },
    attempts: 2,
    maxBytes: LONGEST_REPLY,
    signal,
  });
  const token = tokenIn(bytes);
  const { sound, problem } = await checkTimestamp(signed, token.toString('base64'));
  if (!sound) throw unreadable(`sent a token that cannot be used. ${problem}`);
  if (readToken(token)?.info.nonce?.toBigInt() !== nonce.toBigInt()) {
    throw unreadable('answered another request than this one: the nonce differs.');
  }
  return token.toString('base64');
}

const TAKEN_HERE = "FROM entries WHERE kind = 'checkpoint' AND seq NOT IN (SELECT seq FROM origins)";

function forecastsBetween(db: Reader, after: number, upTo: number): number {
  const sql = 'SELECT count(*) FROM forecasts WHERE seq > ? AND seq <= ? AND sample IS NULL';
  return db.column(sql, after, upTo)[0] ?? 0;
}

async function viewCheckpoint(db: Reader, seq: number): Promise<CheckpointView> {
  const { id, body } = readEntry(db, seq, 'checkpoint');
  const { signed, timestampToken: token } = body;
  return {
    id,
    signed,
    forecasts: forecastsBetween(db, 0, signed.size),
    text: checkpointText({ signed }),
    textWithTimestamp: token === undefined ? null : checkpointText(body),
    timestamp: token === undefined ? null : await checkTimestamp(signed, token, suppliedRoots(db)),
  };
}

export async function listCheckpoints({ db }: Ledger, limit: number): Promise<CheckpointList> {
  const all = db.column(`SELECT seq ${TAKEN_HERE} ORDER BY seq DESC`);
  const items = await Promise.all(all.slice(0, limit).map((seq) => viewCheckpoint(db, seq)));
  const covered = Math.max(0, ...items.map(({ signed }) => signed.size));
  return { total: all.length, uncovered: forecastsBetween(db, covered, readHead(db).size), items };
}

/** How many entries the last checkpoint with a token covers. */
export function timestampedSize(db: Reader): number {
  const sql = `SELECT body ->> '$.signed.size' AS size ${TAKEN_HERE} AND body ->> 'timestampToken' IS NOT NULL ORDER BY seq DESC LIMIT 1`;
  return db.get<{ size: number }>(sql)?.size ?? 0;
}

export async function takeCheckpoint(
  deps: Dependencies,
  { timestamp, signal }: { timestamp: boolean; signal?: AbortSignal },
): Promise<CheckpointView> {
  const { ledger } = deps;
  if (ledger.isBundle)
    throw new UserError('This bundle is open read-only. Only its signer can take a checkpoint of it.');
  const signed = ledger.read(() => signRoot(ledger));
  const token = timestamp ? { timestampToken: await requestTimestamp(deps, signed, signal) } : {};
  const written = ledger.stamp();
  const { seq } = await ledger.write((tx) => tx.append('checkpoint', { signed, ...token, written }));
  return viewCheckpoint(ledger.db, seq);
}
