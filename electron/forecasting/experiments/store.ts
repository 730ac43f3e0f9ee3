import { homedir } from 'node:os';
import { z } from 'zod';
import { type Experiment, type FileText, fileText } from '../../../shared/contract/experiments.ts';
import { type Study, type StudyDraft, studyDefinition } from '../../../shared/contract/studies.ts';
import { showsSources } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { REPEATS } from '../../../shared/model/experiment.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { readHead } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { readRegistrations, registrationOf } from '../../ledger/queries/experiments.ts';
import { eventStands } from '../../ledger/queries/withdrawals.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { readPrompt, recordPrompt } from '../prompts/versions.ts';
import { cancelRun } from '../runs/control.ts';
import { describeRun } from '../runs/report.ts';
import { type AnyDesign, type Design, type Draft, designOf } from './design.ts';
import { type Definition, gridDefinition } from './grid-design.ts';
import { FileError } from './mistake.ts';
import { register } from './register.ts';
import { choiceOf, drawn } from './sample.ts';

const anyDefinition = z.union([studyDefinition, gridDefinition]);
const frozen = z.object({ sample: z.array(drawn), prompts: z.array(z.int()), file: fileText.optional() });

interface StudyRow {
  name: string;
  definition: string;
  design: string;
  maxUsd: number | null;
  savedAt: number;
}

function allRows(db: Reader): StudyRow[] {
  return db.all(
    'SELECT name, definition, design, max_usd AS maxUsd, saved_at AS savedAt FROM studies ORDER BY rowid DESC',
  );
}

function getRow(db: Reader, name: string): StudyRow {
  const rows = allRows(db);
  const row = rows.find((one) => one.name === name);
  if (row) return row;
  const hint = rows.length > 0 ? ` It has: ${rows.map((one) => one.name).join(', ')}.` : '';
  throw new UserError(`This workspace has no study "${name}".${hint}`);
}

function designIn(db: Reader, { name, definition, design }: StudyRow): AnyDesign {
  const { sample, prompts } = frozen.parse(JSON.parse(design));
  return {
    name,
    definition: anyDefinition.parse(JSON.parse(definition)),
    sample,
    prompts: prompts.map((seq) => readPrompt(db, seq)),
  };
}

/** A study's. */
export function readDesign(db: Reader, name: string): Design {
  const { definition, ...design } = designIn(db, getRow(db, name));
  if (definition.kind !== 'grid') return { ...design, definition };
  throw new UserError(`"${name}" is no study. See "reckoner experiment --help".`);
}

/** The one that it was last run from, if any. */
export function savedFileOf(db: Reader, name: string): FileText | undefined {
  return frozen.parse(JSON.parse(getRow(db, name).design)).file;
}

function runsOf(db: Reader, name: string): number[] {
  return db.all<{ id: number }>('SELECT id FROM runs WHERE study = ? ORDER BY id', name).map(({ id }) => id);
}

function progressOf(deps: Dependencies, { name, savedAt, maxUsd }: StudyRow): Omit<Study, 'definition' | 'sample'> {
  const runs = runsOf(deps.ledger.db, name).map((id) => describeRun(deps, id));
  const run = runs.at(-1) ?? null;
  const isPriced = runs.every(({ unpricedCalls }) => unpricedCalls === 0);
  return {
    name,
    savedAt: toInstant(savedAt),
    maxCostUsd: run ? run.maxCostUsd : maxUsd,
    spentUsd: isPriced ? runs.reduce((sum, { spentUsd }) => sum + spentUsd, 0) : null,
    run,
  };
}

export function describeStudy(deps: Dependencies, name: string): Study {
  return deps.ledger.read((db) => {
    const { definition, sample } = readDesign(db, name);
    return {
      ...progressOf(deps, getRow(db, name)),
      definition,
      sample: sample.map(({ event }) => getEvent(db, event).key),
    };
  });
}

export function listExperiments(deps: Dependencies): Experiment[] {
  return deps.ledger.read((db) =>
    allRows(db).map((row) => {
      const { kind, forecasters } = anyDefinition.parse(JSON.parse(row.definition));
      const events = db.column("SELECT json_array_length(?, '$.sample')", row.design)[0] ?? 0;
      return { ...progressOf(deps, row), study: kind === 'grid' ? null : kind, forecasters, events };
    }),
  );
}

export function listStudies(deps: Dependencies): Study[] {
  return listExperiments(deps).flatMap(({ name, study }) => (study ? describeStudy(deps, name) : []));
}

/** The order in which names were given is no part of a definition. */
function tidy(definition: Definition): Definition {
  const [forecasters, categories, venues] = [definition.forecasters, definition.categories, definition.venues].map(
    (names) => [...new Set(names)].sort(),
  );
  return anyDefinition.parse({ ...definition, forecasters, categories, venues });
}

/** A removed study's registration and forecasts still carry its name. */
function isTaken(db: Reader, name: string): boolean {
  const sql = 'SELECT 1 FROM studies WHERE name = ? UNION ALL SELECT 1 FROM variants WHERE study = ?';
  return (
    name === REPEATS ||
    db.get(sql, name, name) !== undefined ||
    registrationOf(readRegistrations(db), readHead(db).author, name) !== undefined
  );
}

function freeName(db: Reader, { kind }: Definition): string {
  let number = 1;
  while (isTaken(db, `${kind}-${number}`)) number++;
  return `${kind}-${number}`;
}

/** All that decides which rounds an experiment draws. */
function drawOf(definition: Definition): string {
  return JSON.stringify([choiceOf(definition), definition.kind === 'grid' && definition.contexts.some(showsSources)]);
}

/** An experiment may be edited, and keeps its sample for as long as it chooses its events in the same way. */
function editedDesign(ledger: Ledger, name: string, draft: Draft): AnyDesign {
  const { db, author } = ledger;
  const row = allRows(db).find((one) => one.name === name);
  const earlier = row && designIn(db, row);
  const first = registrationOf(readRegistrations(db), author, name);
  if (isTaken(db, name) && (!first || first.study))
    throw new FileError(['name'], `The name "${name}" belongs to a study. Choose another.`);
  const isSame = earlier && drawOf(earlier.definition) === drawOf(draft.definition);
  const kept = isSame && earlier.sample.every(({ event }) => eventStands(db, event)) ? earlier.sample : undefined;
  return designOf(ledger, name, { ...draft, sample: draft.sample ?? kept });
}

/** The saved study that a draft repeats, or else a new design. Call it inside a transaction. */
export function designFor(ledger: Ledger, given: Draft): { design: AnyDesign; isSaved: boolean } {
  const { db } = ledger;
  const draft = { ...given, definition: tidy(given.definition) };
  const name = draft.name ?? freeName(db, draft.definition);
  if (draft.definition.kind === 'grid') return { design: editedDesign(ledger, name, draft), isSaved: false };
  const same = allRows(db).find(
    (row) => row.definition === JSON.stringify(draft.definition) && row.name === (draft.name ?? row.name),
  );
  if (same) return { design: { ...designIn(db, same), models: draft.given?.models }, isSaved: true };
  if (isTaken(db, name)) {
    const message = `The name "${name}" belongs to another study. A study never changes, so choose a new name.`;
    throw new FileError(['name'], message);
  }
  return { design: designOf(ledger, name, draft), isSaved: false };
}

/** Its prompts must be in the ledger. */
export function keepDesign(
  db: Writer,
  { name, definition, sample, prompts }: AnyDesign,
  { file, maxCostUsd = null }: Pick<Draft, 'file' | 'maxCostUsd'>,
  now: number,
): void {
  const frozenPart = { sample, prompts: prompts.map(({ seq }) => seq), file };
  const sql = `INSERT INTO studies VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET definition = excluded.definition, design = excluded.design, max_usd = excluded.max_usd`;
  db.run(sql, name, JSON.stringify(definition), JSON.stringify(frozenPart), maxCostUsd, now);
}

export function saveDesign(ledger: Ledger, draft: Draft): Promise<AnyDesign> {
  const { file } = draft;
  return ledger.write((tx) => {
    const { design: drafted, isSaved } = designFor(ledger, draft);
    if (isSaved && !file) return drafted;
    const seqs = drafted.prompts.map((prompt) => recordPrompt(tx, ledger, prompt));
    const design = { ...drafted, prompts: seqs.map((seq) => readPrompt(tx, seq)) };
    // The ledger is shared, and the user's own folder is nobody's business.
    if (!isSaved) register(tx, ledger, design, file?.text.replaceAll(`${homedir()}/`, '~/'));
    keepDesign(tx, design, draft, ledger.now());
    return design;
  });
}

export async function saveStudy(deps: Dependencies, draft: StudyDraft): Promise<Study> {
  return describeStudy(deps, (await saveDesign(deps.ledger, draft)).name);
}

export async function removeStudy(deps: Dependencies, name: string): Promise<void> {
  const { db } = deps.ledger;
  for (const id of runsOf(db, getRow(db, name).name)) await cancelRun(deps, id);
  await deps.ledger.write((tx) => {
    tx.run('UPDATE runs SET study = NULL WHERE study = ?', name);
    tx.run('DELETE FROM studies WHERE name = ?', name);
  });
}
