import type { BundleProblem } from '../../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../../shared/contract/progress.ts';
import { checkSignature, checkSignedRoot } from '../../../ledger/signing.ts';
import type { Archive } from '../format/archive.ts';
import { MANIFEST, SIGNATURE } from '../format/layout.ts';
import { sha256Of, textOf } from '../format/streams.ts';

export async function checkSignatures({ manifest, manifestBytes, names, read }: Archive): Promise<BundleProblem[]> {
  const { signed } = manifest;
  const signature = names.includes(SIGNATURE) ? await textOf(read, SIGNATURE) : '';
  return [
    !checkSignedRoot(signed) && "The ledger's root was not signed by the key that it names.",
    !checkSignature(signed.signer, manifestBytes, signature) && `${MANIFEST} is not as its signer signed it.`,
  ].flatMap((message) => (message ? { part: 'signature' as const, seq: null, message } : []));
}

/** The hash of each listed file that is there. */
export async function hashFiles(
  { manifest, names, read }: Archive,
  report: ReportProgress,
): Promise<Map<string, string>> {
  const present = Object.keys(manifest.files).filter((name) => names.includes(name));
  const hashes = new Map<string, string>();
  for (const name of present) {
    report({ stage: 'Checking files', done: hashes.size, total: present.length });
    hashes.set(name, await sha256Of(read(name)));
  }
  return hashes;
}

export function checkFiles({ manifest, names }: Archive, hashes: Map<string, string>): BundleProblem[] {
  const known = new Set([MANIFEST, SIGNATURE, ...Object.keys(manifest.files)]);
  return [
    ...Object.entries(manifest.files)
      .filter(([name, signed]) => hashes.get(name) !== signed)
      .map(([name]) => `${name} ${hashes.has(name) ? 'has changed since it was signed' : 'is missing'}.`),
    ...names.filter((name) => !known.has(name)).map((name) => `${name} was added, and nobody signed it.`),
  ].map((message) => ({ part: 'files', seq: null, message }));
}
