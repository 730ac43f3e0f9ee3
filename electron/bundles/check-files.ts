import type { BundleProblem } from '../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../shared/contract/progress.ts';
import { checkSignature, checkSignedRoot } from '../ledger/signing.ts';
import type { Archive } from './archive.ts';
import { MANIFEST, SIGNATURE } from './layout.ts';
import { bytesOf, sha256Of } from './streams.ts';

export async function checkSignatures({ manifest, manifestBytes, names, read }: Archive): Promise<BundleProblem[]> {
  const { signed } = manifest;
  const signature = names.includes(SIGNATURE) ? (await bytesOf(read(SIGNATURE), SIGNATURE)).toString() : '';
  return [
    !checkSignedRoot(signed) && "The ledger's root was not signed by the key that it names.",
    !checkSignature(signed.signer, manifestBytes, signature) && `${MANIFEST} is not as its signer signed it.`,
  ].flatMap((message) => (message ? { part: 'signature' as const, seq: null, message } : []));
}

export async function checkFiles({ manifest, names, read }: Archive, report: ReportProgress): Promise<BundleProblem[]> {
  const listed = Object.entries(manifest.files);
  const messages: string[] = [];
  for (const [done, [name, hash]] of listed.entries()) {
    report({ stage: 'Checking files', done, total: listed.length });
    if (!names.includes(name)) messages.push(`${name} is missing.`);
    else if ((await sha256Of(read(name))) !== hash) messages.push(`${name} has changed since it was signed.`);
  }
  const known = new Set([MANIFEST, SIGNATURE, ...listed.map(([name]) => name)]);
  for (const name of names) if (!known.has(name)) messages.push(`${name} was added, and nobody signed it.`);
  return messages.map((message) => ({ part: 'files', seq: null, message }));
}
