import { readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { type FileMetaData, parquetMetadata, parquetSchema, type RowGroup, type SchemaTree } from 'hyparquet';
import { getSchemaPath, isFlatColumn } from 'hyparquet/src/schema.js';
import { UserError } from '../../../shared/model/errors.ts';
import { damaged, placeOf, type Stored } from './bytes.ts';
import { nestedPagesOf, type Page, PageTooLarge, pagesOf, type ReadBytes } from './parquet-pages.ts';
import { labelsOf, type Plain, plainOf, plainUnder } from './parquet-values.ts';

/** Few enough that the rows made of them die young. */
const BATCH_ROWS = 512;

interface Columns {
  /** For each column, its values: text or null, or lists and objects that JSON can hold. */
  values: unknown[][];
  /** How many rows lie above them. */
  before: number;
  done: number;
}

export interface Parquet {
  columns: SchemaTree[];
  rows: number;
  unpackedBytes: number;
  /** Times in the columns of `days` are spelt as bare dates. */
  read(columns: SchemaTree[], days?: SchemaTree[]): AsyncGenerator<Columns>;
}

/** Reads do not wait their turn, which would cost more than a small page takes to decode. */
async function bytesIn(path: string, whole?: Buffer): Promise<AsyncDisposable & { read: ReadBytes }> {
  const file = await open(path);
  const read: ReadBytes = (start, length) => {
    const bytes = Buffer.allocUnsafeSlow(length);
    const count = whole ? whole.copy(bytes, 0, start, start + length) : readSync(file.fd, bytes, 0, length, start);
    if (count < length) throw new Error('it ends within a page');
    return bytes;
  };
  return { read, [Symbol.asyncDispose]: () => file.close() };
}

function metadataOf(read: ReadBytes, size: number): FileMetaData {
  const end = read(Math.max(0, size - 8), 8);
  const length = end.readUInt32LE() + 8;
  if (end.toString('latin1', 4) !== 'PAR1' || length > size) throw new Error('it does not end as Parquet does');
  return parquetMetadata(read(size - length, length).buffer as ArrayBuffer);
}

function asText(plain: Plain, labels: string[] | undefined): Plain {
  return (stored) => {
    const value = labels ? (labels[Number(stored)] ?? null) : (plain(stored) as string | number | null);
    return value === null ? null : String(value);
  };
}

/** `whole` is the file's content, where that had to be unpacked. */
export async function openParquet(stored: Stored, whole?: Buffer): Promise<Parquet> {
  const refusal = (error: unknown): UserError =>
    error instanceof PageTooLarge
      ? new UserError(`${placeOf(stored)} ${error.message}.`)
      : damaged(placeOf(stored), error);

  function columnReader(
    column: SchemaTree,
    isDay: boolean,
  ): (read: ReadBytes, group: RowGroup) => Iterator<Page, undefined> {
    const { name } = column.element;
    const isFlat = isFlatColumn([root, column]);
    const text = asText(plainOf(column.element, isDay), labelsOf(metadata, name));
    const paths = metadata.row_groups[0]?.columns.map(({ meta_data: chunk }) => chunk?.path_in_schema) ?? [];
    const own = paths.flatMap((path, place) =>
      path?.[0] === name ? { place, schemaPath: getSchemaPath(metadata.schema, path), room: [] } : [],
    );
    return (read, group) => {
      const leaves = own.flatMap(({ place, schemaPath, room }) => {
        const chunk = group.columns[place]?.meta_data;
        const plain = isFlat ? text : plainUnder(schemaPath);
        return chunk ? { chunk, schemaPath, plain, room } : [];
      });
      if (!leaves[0]) throw new Error(`it lacks the column ${name}`);
      return isFlat ? pagesOf(read, leaves[0]) : nestedPagesOf(read, column, leaves);
    };
  }

  async function* readColumns(columns: SchemaTree[], days: SchemaTree[] = []): AsyncGenerator<Columns> {
    await using file = await bytesIn(stored.path, whole);
    try {
      const readers = columns.map((column) => columnReader(column, days.includes(column)));
      let before = 0;
      for (const group of metadata.row_groups) {
        const cursors = readers.map((reader) => ({ pages: reader(file.read, group), values: [] as Page, at: 0 }));
        for (const end = before + Number(group.num_rows); before < end; ) {
          for (const cursor of cursors) {
            while (cursor.at === cursor.values.length) {
              const page = cursor.pages.next().value;
              if (!page) throw new Error('a column ends before its rows do');
              [cursor.values, cursor.at] = [page, 0];
            }
          }
          const count = Math.min(BATCH_ROWS, end - before, ...cursors.map(({ values, at }) => values.length - at));
          const values = cursors.map((cursor) => cursor.values.slice(cursor.at, (cursor.at += count)));
          yield { values, before, done: (before + count) / rows };
          before += count;
        }
      }
    } catch (error) {
      throw refusal(error);
    }
  }

  let metadata: FileMetaData;
  let root: SchemaTree;
  try {
    await using file = await bytesIn(stored.path, whole);
    metadata = metadataOf(file.read, whole?.length ?? stored.size);
    root = parquetSchema(metadata);
  } catch (error) {
    throw refusal(error);
  }
  const total = (of: (group: RowGroup) => bigint): number =>
    metadata.row_groups.reduce((sum, group) => sum + Number(of(group)), 0);
  const rows = total((group) => group.num_rows);
  return { columns: root.children, rows, unpackedBytes: total((group) => group.total_byte_size), read: readColumns };
}
