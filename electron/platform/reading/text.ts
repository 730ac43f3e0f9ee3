import type { Hash } from 'node:crypto';
import { basename } from 'node:path';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import iconv from 'iconv-lite';
import { bytesOf, placeOf, type Stored } from './bytes.ts';
import { quoted, Refusal } from './notes.ts';

/** A string of twice this size would get pages of its own from the system, each time anew. */
const CHUNK_BYTES = 64 * 1024;
const UTF_8 = { transportLayerEncodingLabel: 'utf-8' };

export interface TextSource extends Stored {
  encoding: string;
  /** A byte that cannot be read becomes U+FFFD. Otherwise it stops the reading. */
  isLenient?: boolean;
  /** What the user can do about such a byte. */
  advice: string;
}

export interface Chunk {
  /** Every line ends in `\n`, and so does the chunk unless a line is longer. */
  text: string;
  /** The share of the file read so far. */
  done: number;
}

/** For JSON, which is always Unicode: UTF-8, or what a byte order mark says. */
export function encodingOf(start: Buffer): string {
  return getEncoding(start, UTF_8).toLowerCase();
}

export function textOf(bytes: Buffer): string {
  return decodeBuffer(bytes, UTF_8);
}

export function unifyLines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** The words around the first such character. */
export function wordsWith(character: RegExp, text: string): string | undefined {
  const at = text.search(character);
  if (at < 0) return undefined;
  const before = /[^,;\t\n"]*$/.exec(text.slice(Math.max(0, at - 20), at))?.[0];
  return `${before}${text.slice(at, at + 20).split(/[,;\t\r\n"]/, 1)[0]}`;
}

async function notText(source: TextSource): Promise<Refusal> {
  let [line, words]: [number, string?] = [1];
  for await (const chunks of readChunks({ ...source, isLenient: true })) {
    const text = chunks.map((chunk) => chunk.text).join('');
    line += (text.split('\uFFFD', 1)[0] ?? '').split('\n').length - 1;
    if ((words = wordsWith(/\uFFFD/, text))) break;
  }
  const where = words ? `: line ${line} has ${quoted(words)}` : '';
  const message = `${basename(placeOf(source))} is not text in ${source.encoding}${where}. ${source.advice}`;
  return new Refusal(message, { option: 'encoding', retry: [] });
}

function decoderOf({ encoding, isLenient }: TextSource): Pick<ReturnType<typeof iconv.getDecoder>, 'write' | 'end'> {
  if (isLenient) return iconv.getDecoder(encoding);
  const decoder = new TextDecoder(encoding, { fatal: true });
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

/** The text, a block's chunks at a time. */
export async function* readChunks(source: TextSource, hash?: Hash): AsyncGenerator<Chunk[]> {
  const decoder = decoderOf(source);
  let held = '';
  try {
    for await (const { bytes, done } of bytesOf(source)) {
      hash?.update(bytes);
      const chunks: Chunk[] = [];
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
        const text = held + decoder.write(bytes.subarray(at, at + CHUNK_BYTES));
        // A CRLF may straddle two chunks.
        const end = text.lastIndexOf('\n') + 1 || text.length - Number(text.endsWith('\r'));
        held = text.slice(end);
        chunks.push({ text: unifyLines(text.slice(0, end)), done });
      }
      yield chunks;
    }
    yield [{ text: `${unifyLines(held + (decoder.end() ?? ''))}\n`, done: 1 }];
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? await notText(source) : error;
  }
}
