import { basename } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../../../shared/model/errors.ts';
import { parseJson } from './fault.ts';
import { FORMAT, FORMAT_VERSION, MANIFEST, type Manifest, manifest } from './layout.ts';
import { bytesOf } from './streams.ts';
import { withZip, type Zip } from './zip.ts';

export interface Archive extends Zip {
  manifest: Manifest;
  manifestBytes: Buffer;
}

function parseManifest(bytes: Buffer, name: string): Manifest {
  const json = parseJson(bytes.toString());
  const head = z.object({ format: z.literal(FORMAT), version: z.int() }).safeParse(json).data;
  if (!head) throw new UserError(`${name} is not a Reckoner bundle: its ${MANIFEST} is of another kind.`);
  if (head.version > FORMAT_VERSION) {
    throw new UserError(
      `${name} is in bundle format ${head.version}, from a newer Reckoner; this one reads up to format ${FORMAT_VERSION}.`,
    );
  }
  const parsed = manifest.safeParse(json);
  if (!parsed.success) throw new UserError(`The manifest of ${name} is not valid: ${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

export function withArchive<T>(path: string, work: (archive: Archive) => Promise<T>): Promise<T> {
  const name = basename(path);
  return withZip(path, async (zip) => {
    if (!zip.names.includes(MANIFEST)) throw new UserError(`${name} is not a Reckoner bundle: it has no ${MANIFEST}.`);
    const manifestBytes = await bytesOf(zip.read(MANIFEST), MANIFEST);
    return work({ ...zip, manifestBytes, manifest: parseManifest(manifestBytes, name) });
  });
}
