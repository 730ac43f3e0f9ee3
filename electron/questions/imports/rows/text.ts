import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import { UserError } from '../../../../shared/model/errors.ts';
import { quoted } from '../notes.ts';
import { type FileFacts, stretchesOf } from './file.ts';

/** A string of twice this size would get pages of its own from the system, each time anew. */
const CHUNK_BYTES = 64 * 1024;
const SURE = 75;
const ENOUGH_BYTES = 100;
const SAMPLE_BYTES = 4096;

export interface TextFile {
  encoding: string;
  /** The encoding is a guess, which the user should check. */
  isGuessed: boolean;
  /** Text with every line ending as `\n`, and the share of the file read so far. */
  chunks(): AsyncGenerator<{ text: string; done: number }>;
}

function legacyEncoding(sample: Buffer): string {
  // A table is mostly digits and English headers, which would drown the few telling bytes.
  const words = sample.toString('latin1').match(/[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*/g) ?? [];
  const telling = words.join(' ').slice(0, SAMPLE_BYTES);
  const best = analyse(Buffer.from(telling, 'latin1')).find(({ name }) => !/^UTF-(16|32)/.test(name));
  if (best && telling.length >= ENOUGH_BYTES && best.confidence >= SURE && iconv.encodingExists(best.name))
    return best.name.toLowerCase().replace('iso-8859-1', 'windows-1252');
  // Too little text for statistics. Chinese is all high bytes; an accent stands among plain letters.
  const paired = telling.match(/[\xa1-\xfe]{2}/g)?.length ?? 0;
  const accents = telling.replace(/[\xa1-\xfe]{2}/g, '').match(/[\x80-\xff]/g)?.length ?? 0;
  const readsAsChinese = !iconv
    .decode(Buffer.from(words.slice(0, -1).join(' '), 'latin1'), 'gb18030')
    .includes('\uFFFD');
  return paired > accents && readsAsChinese ? 'gb18030' : 'windows-1252';
}

function detectEncoding({ start, notUtf8 }: FileFacts): string {
  if (/^(fffe|feff)/.test(start.toString('hex', 0, 2)) || start.subarray(0, 64).includes(0)) return 'utf-16';
  return notUtf8 ? legacyEncoding(notUtf8) : 'utf-8';
}

export function openText(file: FileFacts, chosen: string | undefined): TextFile {
  const encoding = chosen ?? detectEncoding(file);
  const isKnown: boolean = iconv.encodingExists(encoding);
  if (!isKnown) throw new UserError(`${quoted(encoding)} is not a known encoding. Try utf-8, windows-1252 or gb18030.`);
  return {
    encoding,
    isGuessed: chosen === undefined && encoding !== 'utf-16' && file.notUtf8 !== null,
    async *chunks() {
      const decoder = iconv.getDecoder(encoding);
      let held = '';
      for await (const { bytes, end } of stretchesOf(file.path)) {
        for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
          const text = held + decoder.write(bytes.subarray(at, at + CHUNK_BYTES));
          const unread = Math.max(0, bytes.length - at - CHUNK_BYTES);
          // A CRLF may straddle two chunks.
          held = text.endsWith('\r') ? '\r' : '';
          yield { text: unifyLines(held ? text.slice(0, -1) : text), done: (end - unread) / file.size };
        }
      }
      yield { text: `${unifyLines(held + (decoder.end() ?? ''))}\n`, done: 1 };
    },
  };
}

export function unifyLines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}
