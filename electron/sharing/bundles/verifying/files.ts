import type { BundleProblem } from '../../../../shared/contract/bundles.ts';
import { messageOf, UserError } from '../../../../shared/model/errors.ts';
import { checkSignature, checkSignedRoot } from '../../../ledger/signing.ts';
import type { Archive } from '../format/archive.ts';
import { MANIFEST, SIGNATURE } from '../format/layout.ts';
import { textOf } from '../format/streams.ts';
import { type Background, startZipJob } from '../format/zip.ts';

export async function checkSignatures({ manifest, manifestBytes, names, read }: Archive): Promise<BundleProblem[]> {
  const { signed } = manifest;
  const signature = names.includes(SIGNATURE) ? await textOf(read, SIGNATURE) : '';
  return [
    !checkSignedRoot(signed) && "The ledger's root was not signed by the key that it names.",
    !checkSignature(signed.signer, manifestBytes, signature) && `${MANIFEST} is not as its signer signed it.`,
  ].flatMap((message) => (message ? { part: 'signature' as const, seq: null, message } : []));
}

/** Starts hashing each listed file that is there, on another core. */
export function startHashing(path: string, { manifest, names }: Archive): Background<Map<string, string>> {
  const job = startZipJob<Map<string, string>>({
    path,
    names: names.filter((name) => Object.hasOwn(manifest.files, name)),
  });
  // An error loses its class on the way out of the thread.
  const result = job.result.catch((error: unknown) => Promise.reject(new UserError(messageOf(error))));
  result.catch(() => {});
  return { ...job, result };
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
