import { randomBytes } from 'node:crypto';
import { Integer } from 'asn1js';
import { MessageImprint, PKIStatus, TimeStampReq, TimeStampResp } from 'pkijs';
import { OUTSIDE_SERVICES } from '../../../shared/contract/services.ts';
import type { SignedRoot } from '../../../shared/model/checkpoint.ts';
import { ServiceError } from '../../../shared/model/service-error.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { baseUrlOf } from '../../platform/net/base-url.ts';
import { requestUrl } from '../../platform/net/request.ts';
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
