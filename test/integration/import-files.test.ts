import { truncateSync } from 'node:fs';
import { zipSync } from 'fflate';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { readBlob } from '../../electron/ledger/blobs.ts';
import { follow } from '../../shared/contract/progress.ts';
import { LIMITS } from '../../shared/model/limits.ts';
import { fixture, importingWorkspace, saved } from '../support/imports.ts';

const CLEAN = fixture('forecasts.csv');
const [HEADER = [], ...ROWS] = Papa.parse<string[]>(CLEAN.trim()).data;
const respelled = (change: (cell: string, column: string) => string, delimiter = ',') =>
  Papa.unparse([HEADER, ...ROWS.map((row) => row.map((cell, index) => cell && change(cell, HEADER[index]!)))], {
    delimiter,
  });
const isShare = (column: string) => column.endsWith('probability');
const isTime = (column: string) => column.endsWith('_time');
const inLocale = (locale: string) =>
  respelled((cell, column) => (isTime(column) ? new Date(cell).toLocaleString(locale, { timeZone: 'UTC' }) : cell));

function workbook(rows: string[][]) {
  const typed = (cell: string) => {
    if (/^\d{4}-/.test(cell)) return { value: new Date(cell), format: 'yyyy-mm-dd hh:mm' };
    return cell === '' ? null : { value: Number.isNaN(Number(cell)) ? cell : Number(cell) };
  };
  return writeWorkbook([
    { sheet: 'Read me', data: [[{ value: 'Notes on this workbook' }]] },
    { sheet: 'Forecasts', data: rows.map((row) => row.map(typed)) },
  ]).toBuffer();
}

describe('a table as people save it', () => {
  test.each<[string, () => string | Buffer | Promise<Buffer>]>([
    ['a BOM and CRLF', () => `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    [
      'UTF-16 with tabs',
      () =>
        iconv.encode(
          respelled((cell) => cell, '\t'),
          'utf-16',
        ),
    ],
    ['big-endian UTF-16', () => iconv.encode(CLEAN, 'utf-16be', { addBOM: true })],
    [
      'semicolons and decimal commas',
      () => `sep=;\n${respelled((cell, column) => (isShare(column) ? cell.replace('.', ',') : cell), ';')}`,
    ],
    ['title rows and empty rows', () => `Forecasts, spring 2026\n\n${CLEAN.replace('\nRAIN', '\n,,,\n\nRAIN')}`],
    [
      'other headers',
      () =>
        CLEAN.replace(
          /.*/,
          ' Question ID ,Question,MARKET,Topic,Model,Prob,Market Price,Forecast Time (UTC),close-time,Resolution,Reasoning',
        ),
    ],
    [
      'percent signs',
      () => respelled((cell, column) => (isShare(column) ? `${(Number(cell) * 100).toFixed(1)}%` : cell)),
    ],
    ['bare percentages', () => respelled((cell, column) => (isShare(column) ? (Number(cell) * 100).toFixed(1) : cell))],
    ['American dates', () => inLocale('en-US')],
    ['British dates', () => inLocale('en-GB')],
    ['hard spaces', () => CLEAN.replaceAll('São Paulo,Sports,beta', 'São\u00A0Paulo,Sports,beta\u200B')],
    ['two files joined', () => CLEAN.replace('\nRAIN', `\n${HEADER.join()}\nRAIN`)],
    [
      'JSON Lines',
      () =>
        ROWS.map((row) =>
          JSON.stringify(
            Object.fromEntries(
              row.flatMap((cell, index) =>
                cell ? [[HEADER[index], isShare(HEADER[index]!) ? Number(cell) : cell]] : [],
              ),
            ),
          ),
        ).join('\n'),
    ],
    ['xlsx', () => workbook([['My forecasts'], [], HEADER, ...ROWS])],
  ])('%s gives the very entries that the clean file does', async (_, content) => {
    const { run, ledger, bodies } = importingWorkspace();
    expect((await run(await content())).problems).toEqual([]);
    expect(bodies('forecast').map(({ probabilities }) => probabilities)).toEqual([
      [0.621, 0.379],
      [0.4, 0.6],
      [0.07],
      [0.25],
      [0.85],
    ]);
    expect(readBlob(ledger.db, bodies('forecast')[0]!.rationale!)).toBe('Strong form, and a “settled” crew.');
    expect(await run(CLEAN)).toMatchObject({ imported: true, warnings: [], counts: { newEntries: 0 } });
  });

  test.each([
    ['windows-1252', 'Größe über 5 €'],
    ['gb18030', '张三'],
    ['cp936', '明天北京会下雨吗？'],
    ['windows-1251', 'Будет ли дождь'],
    ['shift_jis', '明日は雨ですか'],
  ])('%s is read on the first try, with a word to check', async (encoding, title) => {
    const { run, bodies } = importingWorkspace();
    const report = await run(iconv.encode(`event,probability\nrain,0.5\n${title},0.6\n`, encoding));
    expect(report.warnings).toMatchObject([{ message: expect.stringContaining(`"${title}"`), option: 'encoding' }]);
    expect(bodies('question')[1]!.title).toBe(title);
  });

  test.each([
    ['koi8-r', 'Дождь'],
    ['cp850', 'São João'],
    ['utf-32', 'Zürich'],
  ])('%s is read once it is named', async (encoding, title) => {
    const { run, bodies } = importingWorkspace();
    const bytes = iconv.encode(`event,probability\nrain,0.5\n${title},0.6\n`, encoding);
    expect(await run(bytes, { encoding })).toMatchObject({ encoding, warnings: [] });
    expect(bodies('question')[1]!.title).toBe(title);
  });

  test.each(['CUP-26,a,0.6\n', 'q,a,0.5\n', 'RAIN-26,Ann,0.3\r\n'])(
    'UTF-8 may begin with much ASCII: %j',
    async (row) => {
      const { run, bodies } = importingWorkspace();
      const rows = Array.from({ length: 70_000 / row.length }, (_, index) => row.replace(',', `,m${index % 500},`));
      const report = await run(`event,market,forecaster,probability\n${rows.join('')}Zürich,m,a,0.5\n`);
      expect(report).toMatchObject({ encoding: 'utf-8', imported: true });
      expect(bodies('question').map(({ title }) => title)).toContain('Zürich');
    },
  );

  test.each([
    ['utf-8', 1023],
    ['utf-8', 65_535],
    ['windows-1252', 20_000],
  ])('%s is told by a first accent at byte %i', async (encoding, at) => {
    const { run, bodies } = importingWorkspace();
    const before = `event,p,rationale\nrain,0.5,${'x'.repeat(at)}`.slice(0, at - 2);
    await run(iconv.encode(`${before}\nZürich,0.5,\n`, encoding));
    expect(bodies('question')[1]!.title).toBe('Zürich');
  });

  test('UTF-8 may hold the replacement character, and a character that two blocks share', async () => {
    const title = `\uFFFD${'€'.repeat(200)}`;
    const rows = Array.from({ length: 400 }, (_, index) => `${index},${title},0.5`);
    const report = await importingWorkspace().preview(`event,title,p\n${rows.join('\n')}`);
    expect(report).toMatchObject({ encoding: 'utf-8', warnings: [], counts: { rows: 400 } });
  });

  test('what only the last of many rows shows decides the whole column', async () => {
    const { run, bodies } = importingWorkspace();
    const rows = Array.from(
      { length: 600 },
      (_, index) => `e,m${index},1,03/04/2025,"${'long, ""quoted""\r\n'.repeat(60)}"\r\n`,
    );
    const report = await run(
      `event,market,probability,forecast_time,rationale\r\n${rows.join('')}last,m,40,03/25/2025,`,
    );
    expect(report.counts.rows).toBe(601);
    expect(bodies('forecast')[0]).toMatchObject({
      statedAt: '2025-03-04T00:00:00.000Z',
      probabilities: Array(600).fill(0.01),
    });
  });

  test('JSON Lines keeps long ids apart, and finds a key that first appears on its last line', async () => {
    const { run, bodies } = importingWorkspace();
    await run('{"event":9007199254740993,"p":0.5}\n{"event":9007199254740992,"p":0.5,"outcome":true}');
    expect(bodies('question').map(({ title }) => title)).toEqual(['9007199254740993', '9007199254740992']);
    expect(bodies('resolution')).toHaveLength(1);
  });

  test("JSON Lines takes Python's NaN for no value, and a line that is no object for a bad row", async () => {
    const { run, bodies } = importingWorkspace();
    const file = '# exported\n{"event": "Is \\"NaN\\" a word?", "p": 0.5, "outcome": NaN}';
    expect(await run(file, { skipBadRows: true })).toMatchObject({
      counts: { skippedRows: 1 },
      warnings: [{ row: 1 }],
    });
    expect(bodies('question')).toMatchObject([{ title: 'Is "NaN" a word?' }]);
    expect(bodies('resolution')).toEqual([]);
  });

  test("a workbook's dates close at the end of the day, and its rows keep their numbers", async () => {
    const { run, bodies } = importingWorkspace();
    const file = await workbook([
      [],
      [],
      ['event', 'probability', 'close_time'],
      ['a', '0.5', '2026-01-05'],
      [],
      ['b', 'high', ''],
    ]);
    const report = await run(file, { skipBadRows: true });
    expect(report).toMatchObject({
      sheet: 'Forecasts',
      warnings: [{ option: 'sheet' }, { row: 6, column: 'probability' }],
    });
    expect(bodies('resolution')[0]!.closedAt).toBe('2026-01-05T23:59:59.999Z');
    await expect(run(file, { sheet: 'Other' })).rejects.toThrow('It has: "Read me", "Forecasts"');
  });
});

describe('what is ambiguous', () => {
  test('a date order is asked for, and then applied', async () => {
    const { run, bodies } = importingWorkspace();
    const file = 'event,probability,forecast_time\na,0.5,03/04/2025';
    expect((await run(file)).problems).toMatchObject([{ row: 2, column: 'forecast_time', option: 'dateOrder' }]);
    await run(file, { dateOrder: 'mdy', timeZone: 'Europe/Berlin' });
    expect(bodies('forecast')).toMatchObject([{ statedAt: '2025-03-03T23:00:00.000Z' }]);
  });

  test.each([
    ['probability', ['0.5', '62'], [0.005, 0.62]],
    ['probability', ['0.5', '62%'], [0.005, 0.62]],
    ['probability', ['1', '1.5'], [0.01, 0.015]],
    ['Probability (%)', ['0.5', '0.9'], [0.005, 0.009]],
  ])('the unit of %s holding %j is asked for, and applies to the whole column', async (header, cells, expected) => {
    const { run, bodies } = importingWorkspace();
    const file = `event,${header}\na,${cells[0]}\nb,${cells[1]}`;
    expect((await run(file, { skipBadRows: true })).problems).toMatchObject([
      { field: 'probability', option: 'units' },
    ]);
    await run(file, { units: { probability: 'percent' } });
    expect(bodies('forecast').flatMap(({ probabilities }) => probabilities)).toEqual(expected);
  });

  test('an ask of 1 beside an ask of 100 is not taken for a dollar', async () => {
    const { problems } = await importingWorkspace().run('event,probability,yes_ask,no_ask\na,0.5,1,100');
    expect(problems).toMatchObject([{ field: 'yes_ask', option: 'units' }]);
  });

  test('two columns for one field are not chosen between', async () => {
    const { problems } = await importingWorkspace().run('event,probability,Probability\na,0.5,0.6');
    expect(problems).toMatchObject([{ field: 'probability', option: 'mapping' }]);
  });

  test('events that differ only in case stay apart, with a warning', async () => {
    const report = await importingWorkspace().run('event,p\nRain,0.5\nrain,0.5');
    expect(report).toMatchObject({ counts: { events: { added: 2 } }, warnings: [{ row: 3 }] });
  });
});

describe('a file that cannot be read', () => {
  const markets = Array.from({ length: 2001 }, (_, index) => `e,${index},0.5`).join('\n');

  test.each<[string, () => string | Buffer, RegExp]>([
    ['empty', () => '', /is empty/],
    ['a zip of something else', () => Buffer.from(zipSync({ 'a.png': Buffer.from('a') })), /holds no table/],
    ['JSON that is cut short', () => '[{"event":"a","probability":0.5}', /not valid JSON, or is cut short/],
    ['cut inside a quote', () => 'event,probability\na,0.5\n"b,0.5\nc,0.5', /Row 3 has a quote that is never closed/],
    ['with a quote that swallows rows', () => 'event,probability\n"a,0.5\nb,0.5\n"c",0.5', /Row 2: .* missing quote/],
    ['with too many markets', () => `event,market,probability\n${markets}`, /Row 2002: .* 2,000 markets/],
    ['with too large a cell', () => `event,probability\n${'a'.repeat(LIMITS.cellBytes + 1)},0.5`, /Row 2 .* 16 MiB/],
  ])('%s is refused by name, even when skipping bad rows', async (_, content, message) => {
    const { run, size } = importingWorkspace();
    await expect(run(content(), { skipBadRows: true })).rejects.toThrow(message);
    expect(size()).toBe(0);
  });

  test('a binary file is told what kinds are read', async () => {
    const { problems } = await importingWorkspace().run(
      Buffer.from(Array.from({ length: 999 }, (_, at) => (at * 37) % 256)),
    );
    expect(problems).toMatchObject([{ message: expect.stringMatching(/is not text.* reads CSV/) }]);
  });

  test('a file over the limit, a missing file and an unknown zone are named', async () => {
    const { client, run } = importingWorkspace();
    const path = saved('');
    truncateSync(path, LIMITS.fileBytes + 1);
    await expect(follow(client.imports.run({ path }))).rejects.toThrow('limit of 2 GiB');
    await expect(follow(client.imports.run({ path: `${path}.gone` }))).rejects.toThrow('There is no file');
    await expect(run(CLEAN, { timeZone: 'Mars/Olympus' })).rejects.toThrow('is not a time zone');
  });
});
