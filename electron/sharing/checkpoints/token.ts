import { X509Certificate } from 'node:crypto';
import {
  Certificate,
  ContentInfo,
  type FindIssuerCallback,
  SignedData,
  type SignedDataVerifyResult,
  TSTInfo,
} from 'pkijs';
import type { TimestampCheck } from '../../../shared/contract/checkpoints.ts';
import type { SignedRoot } from '../../../shared/model/checkpoint.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import { nameOf, parseCertificates, pinnedRoots } from './roots.ts';

const TST_INFO = '1.2.840.113549.1.9.16.1.4';
const TIME_STAMPING = '1.3.6.1.5.5.7.3.8';
const SHA_1 = '1.3.14.3.2.26';
/** Two certificates that issue each other would keep the search for a chain going for ever. */
const MOST_CHAIN_STEPS = 32;

/** What an authority is asked to date. Only its hash is sent. */
export function timestampedBytes(signed: SignedRoot): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(canonicalJson(signed));
}

export function readToken(token: Uint8Array): { content: SignedData; info: TSTInfo } | null {
  try {
    const content = new SignedData({ schema: ContentInfo.fromBER(new Uint8Array(token)).content });
    const { eContentType, eContent } = content.encapContentInfo;
    return eContentType === TST_INFO && eContent ? { content, info: TSTInfo.fromBER(eContent.getValue()) } : null;
  } catch {
    return null;
  }
}

/** Null if it fails, which pkijs reports sometimes by throwing and sometimes not. */
async function verified(
  content: SignedData,
  data: Uint8Array,
  roots: X509Certificate[] | null,
): Promise<SignedDataVerifyResult | null> {
  let steps = 0;
  const findIssuer: FindIssuerCallback = async (certificate, engine, crypto) =>
    ++steps > MOST_CHAIN_STEPS ? [] : engine.defaultFindIssuer(certificate, engine, crypto);
  const trustedCerts = roots?.map(({ raw }) => Certificate.fromBER(new Uint8Array(raw)));
  const result = await content
    .verify({
      signer: 0,
      data: new Uint8Array(data).buffer,
      extendedMode: true,
      ...(trustedCerts && { checkChain: true, trustedCerts, findIssuer, passedWhenNotRevValues: true }),
    })
    .catch(() => null);
  return result?.signatureVerified ? result : null;
}

function refused(problem: string, sound = false): TimestampCheck {
  return { trusted: false, sound, at: null, authority: null, problem };
}

function asNodeCertificate(certificate: Certificate): X509Certificate | null {
  try {
    return new X509Certificate(Buffer.from(certificate.toSchema().toBER()));
  } catch {
    return null;
  }
}

/** Checks an RFC 3161 token for `data` against just these roots. Certificates are judged at the token's own time. */
export async function checkToken(
  token: Uint8Array,
  data: Uint8Array,
  roots: X509Certificate[],
): Promise<TimestampCheck> {
  const read = readToken(token);
  if (!read) return refused('It is not an RFC 3161 token.');
  const { content, info } = read;
  if (info.messageImprint.hashAlgorithm.algorithmId === SHA_1) return refused('It rests on SHA-1, which is broken.');
  const isForData = await info.verify({ data: new Uint8Array(data).buffer }).catch(() => false);
  if (!isForData) return refused('It was issued for something else.');
  const signer = (await verified(content, data, null))?.signerCertificate;
  const certificate = signer && asNodeCertificate(signer);
  if (!signer || !certificate) return refused("The authority's signature on it is not valid.");
  // Node calls the extended key usage `keyUsage`, and leaves it undefined where there is none.
  if (String(certificate.keyUsage) !== TIME_STAMPING) return refused('The key that signed it is not for timestamps.');
  // pkijs builds the chain from the last certificate that it holds, which a repeated one can make another's.
  const authorities = roots.filter(({ ca }) => ca);
  const [first] = (await verified(content, data, authorities))?.certificatePath ?? [];
  if (!first || !Buffer.from(first.tbsView).equals(signer.tbsView)) {
    return refused(`Its signer, "${nameOf(certificate)}", has no chain to a trusted root that was valid then.`, true);
  }
  return { trusted: true, sound: true, at: info.genTime.toISOString(), authority: nameOf(certificate), problem: null };
}

/** Checks a checkpoint's token, in base64, against the pinned roots and any others in PEM. It needs no network. */
export function checkTimestamp(signed: SignedRoot, token: string, roots: string[] = []): Promise<TimestampCheck> {
  const trusted = [...pinnedRoots(), ...roots.flatMap(parseCertificates)];
  return checkToken(Buffer.from(token, 'base64'), timestampedBytes(signed), trusted);
}
