import { X509Certificate } from 'node:crypto';
import { rootCertificates } from 'node:tls';
import { z } from 'zod';
import type { TrustedRoot } from '../../../shared/contract/checkpoints.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';

/** Picked out of Node's own store, whose other roots are vetted for web sites and not for telling the time. */
const PINNED = [
  '5d56499be4d2e08bcfcad08a3e38723d50503bde706948e42f55603019e528ae', // IdenTrust Commercial Root CA 1
  '552f7bdcf1a7af9e6ce672017f4f12abf77240c78e761ac203d1d9d20ac89988', // DigiCert Trusted Root G4
  '3e9099b5015e8f486c00bcea9d111ee721faba355a89bcf1df69561e3dc6325c', // DigiCert Assured ID Root CA
  'e793c9b02fd8aa13e21c31228accb08119643b749c898964b1746d46c3d4cbd2', // USERTrust RSA Certification Authority
];

const ownRoots: Setting<string[]> = { name: 'timestampRoots', schema: z.array(z.string()), initial: [] };

function fingerprintOf({ fingerprint256 }: X509Certificate): string {
  return fingerprint256.replaceAll(':', '').toLowerCase();
}

/** Whatever its types say, Node gives no subject for a certificate whose subject is empty. */
export function nameOf({ subject = '' }: { subject?: string }): string {
  return /^CN=(.+)$/m.exec(subject)?.[1] ?? (subject.replaceAll('\n', ', ') || 'an unnamed authority');
}

export function parseCertificates(pem: string): X509Certificate[] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  if (!blocks) throw new UserError('That is not a certificate in PEM. One begins with -----BEGIN CERTIFICATE-----.');
  try {
    return blocks.map((block) => new X509Certificate(block));
  } catch {
    throw new UserError('The certificate is damaged. Get it again from its authority.');
  }
}

const pinned = new Map<string, X509Certificate>();

/** Reading the whole store takes a moment, so it is done once, and only when needed. */
export function pinnedRoots(): X509Certificate[] {
  for (const pem of pinned.size === 0 ? rootCertificates : []) {
    const root = new X509Certificate(pem);
    if (PINNED.includes(fingerprintOf(root))) pinned.set(fingerprintOf(root), root);
  }
  return [...pinned.values()];
}

/** The roots that the user has added to this workspace, in PEM. */
export function suppliedRoots(db: Reader): string[] {
  return readSetting(db, ownRoots);
}

export function listRoots(db: Reader): TrustedRoot[] {
  const view = (root: X509Certificate, pem: string | null): TrustedRoot => ({
    fingerprint: fingerprintOf(root),
    name: nameOf(root),
    expiresAt: root.validToDate.toISOString(),
    pem,
  });
  return [
    ...pinnedRoots().map((root) => view(root, null)),
    ...suppliedRoots(db).map((pem) => view(new X509Certificate(pem), pem)),
  ];
}

/** Authorities publish a root along with the certificates below it, which are passed over. */
export async function trustRoots(ledger: Ledger, pem: string): Promise<void> {
  const roots = parseCertificates(pem).filter(({ ca }) => ca);
  if (roots.length === 0) throw new UserError("That certificate is not a root. Add the one of the authority's issuer.");
  const added = roots.filter((root) => !PINNED.includes(fingerprintOf(root))).map((root) => root.toString());
  await ledger.write((tx) => writeSetting(tx, ownRoots, [...new Set([...suppliedRoots(tx), ...added])]));
}

export async function forgetRoot(ledger: Ledger, fingerprint: string): Promise<void> {
  await ledger.write((tx) => {
    const before = suppliedRoots(tx);
    const kept = before.filter((pem) => fingerprintOf(new X509Certificate(pem)) !== fingerprint);
    if (kept.length === before.length) throw new UserError(`No root with the fingerprint ${fingerprint} was added.`);
    writeSetting(tx, ownRoots, kept);
  });
}
