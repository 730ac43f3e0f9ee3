import { basename } from 'node:path';
import type { AddedFile, AddReport, AddRequest, CorpusOptions } from '../../shared/contract/archive.ts';
import type { ReportProgress } from '../../shared/contract/progress.ts';
import type { Body } from '../../shared/model/entry.ts';
import { readable, required, UserError } from '../../shared/model/errors.ts';
import { CORPUS_FORMAT } from '../../shared/model/import.ts';
import { draft, findSeq } from '../ledger/entries.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Writer } from '../ledger/sql.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import { resolveTyped, withoutTemporaryPaths } from '../platform/paths.ts';
import { checkUnchanged, examineFile, type FileFacts } from '../platform/reading/file.ts';
import { hashOf } from '../platform/reading/hash.ts';
import { BadRow } from '../platform/reading/notes.ts';
import { changeCorpora, type Corpus, corpusWriter, deleteCorpus, listCorpora, segmentsOf } from './corpora.ts';
import { openCorpus } from './formats/index.ts';
import { PageReader } from './page-reader.ts';
import { extentOf } from './summary.ts';

const REPORT_EVERY_MS = 100;

type Skipped = Pick<AddedFile, 'notPages' | 'badRows' | 'firstBadRow'>;
type Stage = (stage: string, done: number) => void;

class Unsettled extends UserError {
  readonly option: keyof CorpusOptions;

  constructor(message: string, option: keyof CorpusOptions) {
    super(message);
    this.option = option;
  }
}

async function writeCorpus(
  db: Writer,
  { file, sha256, options, now }: { file: FileFacts; sha256: string; options: CorpusOptions; now: number },
  stage: Stage,
): Promise<Skipped> {
  const reader = new PageReader(options, now);
  const format = await openCorpus(file);
  const writer = corpusWriter(db);
  const skipped: Skipped = { notPages: 0, badRows: 0, firstBadRow: null };
  let pages = 0;
  for await (const { rows, done } of format.batches) {
    for (const row of rows) {
      try {
        const page = reader.read(row);
        if (page) writer.add(page);
        if (page) pages += 1;
        else skipped.notPages += 1;
      } catch (error) {
        if (!(error instanceof BadRow)) throw error;
        const fault = `${format.row} ${row.number}: ${error.message}`;
        const option = error.place.option === 'timeZone' ? 'timeZone' : 'skipBadRows';
        if (option === 'timeZone' || !options.skipBadRows) throw new Unsettled(`${file.path}, ${fault}`, option);
        skipped.badRows += 1;
        skipped.firstBadRow ??= fault;
      }
    }
    stage('Adding', done);
  }
  const doubt = reader.doubt();
  if (doubt)
    throw new Unsettled(
      `${file.path}${doubt.row ? `, ${format.row} ${doubt.row}` : ''}: ${doubt.message}`,
      'dateOrder',
    );
  if (pages === 0)
    throw new UserError(
      `${file.path} has no page with any text.${skipped.firstBadRow ? ` See ${skipped.firstBadRow}` : ''}`,
    );
  await checkUnchanged(file);
  const chosen = Object.fromEntries(Object.entries(options).filter(([, value]) => value));
  const { id, json } = draft('import', { format: CORPUS_FORMAT + format.id, sha256, options: chosen });
  writer.finish({ name: basename(file.path).normalize(), sha256, import: id, record: json });
  return skipped;
}

function recordOf({ record }: Corpus): Body<'import'> {
  return JSON.parse(record) as Body<'import'>;
}

function checkSameReading(held: Corpus, path: string, options: CorpusOptions): void {
  for (const option of ['timeZone', 'dateOrder'] as const) {
    const [before, now] = [recordOf(held).options?.[option], options[option]];
    if (before && now && before !== now)
      throw new UserError(
        `${path} is in the archive with its times read as ${before}. Remove it first to read them as ${now}.`,
      );
  }
}

/** Its entry in the ledger is what makes a stored corpus count. If a kill comes between the two, adding it again ends the job. */
async function addFile(
  ledger: Ledger,
  path: string,
  options: CorpusOptions,
  report: ReportProgress,
): Promise<AddedFile> {
  const file = await examineFile(resolveTyped(path), Infinity);
  const name = basename(file.path);
  let reportedAt = -Infinity;
  const stage: Stage = (verb, done) => {
    if (done < 1 && performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    report({ stage: `${verb} ${name}`, done, total: 1 });
  };
  const sha256 = await hashOf(file.path, undefined, (bytes) => stage('Checking', bytes / file.size));
  async function change(db: Writer): Promise<{ corpus: Corpus; added: AddedFile }> {
    const find = (): Corpus | undefined => listCorpora(db).find((one) => one.sha256 === sha256);
    const held = find();
    if (held) checkSameReading(held, file.path, options);
    const skipped = held
      ? { notPages: 0, badRows: 0, firstBadRow: null }
      : await writeCorpus(db, { file, sha256, options, now: ledger.now() }, stage);
    const corpus = required(find(), 'corpus');
    const isNew = !held || findSeq(ledger.db, corpus.import) === undefined;
    const extent = extentOf(segmentsOf(db, corpus, (_, read) => read()));
    stage('Saving', 1);
    return { corpus, added: { file: name, isNew, ...extent, ...skipped } };
  }
  const { added } = await changeCorpora(ledger, report, change, ({ corpus }) =>
    ledger.write((tx) => tx.append('import', recordOf(corpus))),
  );
  return added;
}

export async function addFiles(
  { ledger }: Dependencies,
  { paths, options }: AddRequest,
  report: ReportProgress,
): Promise<AddReport> {
  const files: AddedFile[] = [];
  for (const [done, path] of paths.entries()) {
    try {
      files.push(await addFile(ledger, path, options, report));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // If the error was a cancel, this throws it again.
      report({ stage: 'Stopping', done, total: paths.length });
      const message = readable(withoutTemporaryPaths(error.message));
      return { files, problem: { message, option: error instanceof Unsettled ? error.option : null } };
    }
  }
  return { files, problem: null };
}

export function removeFile(
  { ledger }: Dependencies,
  { file }: { file: string },
  report: ReportProgress,
): Promise<{ name: string }> {
  return changeCorpora(ledger, report, (db) => {
    const fits = ({ name, sha256 }: Corpus): boolean =>
      name === basename(file).normalize() || (file.length >= 8 && sha256.startsWith(file));
    const [corpus, another] = listCorpora(db).filter(fits);
    if (!corpus) throw new UserError(`The archive holds no file named ${file}.`);
    if (another)
      throw new UserError(`The archive holds several files named ${file}. Give the start of the hash instead.`);
    deleteCorpus(db, corpus);
    return { name: corpus.name };
  });
}
