import type { Row } from './sheet.ts';

export interface Split {
  rows: Row[];
  rest: string;
}

const LINE_FEED = '\n'.charCodeAt(0);
/** Room for a usual chunk of a file. */
const scratch = new Uint16Array(1 << 17);

/** Valid until the next call. An array is read several times faster than a string. */
function codesOf(text: string): Uint16Array {
  const codes = text.length <= scratch.length ? scratch : new Uint16Array(text.length);
  Buffer.from(codes.buffer).write(text, 'utf16le');
  return codes;
}

/**
 * Splits whole rows off a text with no quote, which has nothing to parse. Most cells repeat the one above, and then get
 * the very same string: it need not be made, and whoever compares the two later need not read them.
 */
export function splitPlain(text: string, delimiter: string, before: number): Split {
  const codes = codesOf(text);
  const mark = delimiter.charCodeAt(0);
  const end = text.lastIndexOf('\n') + 1;
  const rows: Row[] = [];
  // Both hold the row above, until each cell is replaced.
  const starts: number[] = [];
  let cells: string[] = [];
  for (let start = 0, column = 0; start < end; ) {
    const above = cells[column];
    const shift = above === undefined ? 0 : start - (starts[column] ?? 0);
    let at = start;
    let differs = 0;
    for (let code = codes[at] ?? mark; code !== mark && code !== LINE_FEED; code = codes[++at] ?? mark)
      differs |= code ^ (codes[at - shift] ?? 0);
    if (differs !== 0 || above?.length !== at - start) cells[column] = text.slice(start, at);
    starts[column++] = start;
    start = at + 1;
    if (codes[at] !== LINE_FEED) continue;
    if (cells.length > column) cells.length = column;
    rows.push({ number: before + rows.length + 1, cells });
    cells = cells.slice();
    column = 0;
  }
  return { rows, rest: text.slice(end) };
}
