import yauzl from 'yauzl';
import { UserError } from '../../../../shared/model/errors.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { LIMITS } from '../../../../shared/model/limits.ts';
import { bytesOf, damaged, isGzipped, placeOf, startOf, type Stored } from '../../../platform/reading/bytes.ts';
import { bytesAt } from '../../../platform/reading/file.ts';
import { mebibytes } from '../../../platform/reading/notes.ts';
import type { Content } from './text.ts';

const MOST_FILES = 10_000;
/** The encoding of a text is told from these. */
const START_BYTES = 64 * 1024;
const DEFLATE = 8;
/** No bytes shrink by more than this factor. */
const MOST_DEFLATED = 1032;
const UTF_8_NAMES = 0x800;
/** Folders, and what macOS, git and an open workbook leave behind. */
const HIDDEN = /\/$|(^|\/)(__MACOSX\/|\.[^./]|~\$)/;

function tooLarge(path: string, doubt: string = ''): UserError {
  return new UserError(`${path} unpacks to more than the limit of ${mebibytes(LIMITS.fileBytes)} for a file${doubt}.`);
}

/** A gzip ends with the size of its last part, less any multiple of 4 GiB. One that is cut short ends with anything. */
async function checkStatedSize({ path, size, member }: Stored, room: number): Promise<void> {
  if (member || size * MOST_DEFLATED <= room || (await bytesAt(path, size - 4, 4)).readUInt32LE() <= room) return;
  throw tooLarge(path, ', or is cut short');
}

/** A gzip may be larger than it says, so it is unpacked once and thrown away, which is far faster than reading its rows. */
export async function contentOf(stored: Stored, room: number = LIMITS.fileBytes): Promise<Content> {
  let unpackedSize = stored.member?.unpackedSize ?? stored.size;
  if (isGzipped(stored)) {
    await checkStatedSize(stored, room);
    unpackedSize = 0;
    for await (const { bytes } of bytesOf(stored)) if ((unpackedSize += bytes.length) > room) break;
  }
  if (unpackedSize > room) throw tooLarge(stored.path);
  return { ...stored, unpackedSize, start: Buffer.from((await startOf(stored)).subarray(0, START_BYTES)) };
}

async function memberOf(zip: yauzl.ZipFile, path: string, entry: yauzl.Entry): Promise<Stored> {
  const { compressedSize: size, uncompressedSize: unpackedSize, compressionMethod: method, crc32 } = entry;
  const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  // macOS and Linux write names in UTF-8 without saying so, and a name may become a forecaster's.
  const name = yauzl.getFileNameLowLevel(UTF_8_NAMES, entry.fileNameRaw, entry.extraFields, false).normalize();
  const stored = {
    path,
    size,
    magic: '',
    member: { name, start, isDeflated: method === DEFLATE, unpackedSize, crc32 },
  };
  if (entry.isEncrypted()) throw new UserError(`${placeOf(stored)} needs a password. Unpack it first.`);
  if (method !== DEFLATE && method !== 0)
    throw new UserError(`${placeOf(stored)} is packed by a method other than Deflate. Unpack it first.`);
  return { ...stored, magic: (await startOf(stored)).toString('hex', 0, 4) };
}

/** Null for a workbook, which is a zip too. Nothing is unpacked to disk, so no name in it is ever used as a path. */
export async function membersOf(path: string): Promise<Stored[] | null> {
  let zip: yauzl.ZipFile | undefined;
  try {
    zip = await yauzl.openPromise(path, { lazyEntries: true, autoClose: false });
    if (zip.entryCount > MOST_FILES)
      throw new UserError(`${path} passes the limit of ${formatCount(MOST_FILES)} files in a zip.`);
    const entries: yauzl.Entry[] = [];
    for await (const entry of zip.eachEntry()) entries.push(entry);
    if (entries.some(({ fileName }) => fileName === '[Content_Types].xml' || fileName === 'mimetype')) return null;
    if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > LIMITS.fileBytes) throw tooLarge(path);
    const members: Stored[] = [];
    for (const entry of entries)
      if (entry.uncompressedSize > 0 && !HIDDEN.test(entry.fileName)) members.push(await memberOf(zip, path, entry));
    return members;
  } catch (error) {
    throw damaged(path, error);
  } finally {
    zip?.close();
  }
}
