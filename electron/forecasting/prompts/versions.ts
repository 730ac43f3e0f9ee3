import { hash } from 'node:crypto';
import { z } from 'zod';
import type { PromptDraft, PromptText, PromptVersion } from '../../../shared/contract/prompts.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { type Draft, draft, findSeq, readEntry } from '../../ledger/entries.ts';
import { blobHashOf } from '../../ledger/hash.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import { BUILT_IN_NAME, BUILT_IN_TEMPLATE, CHALLENGE_NAME, CHALLENGE_TEMPLATE } from './built-in.ts';
import { checkTemplate } from './render.ts';

/** The id of the prompt that new runs use, or null for the built-in one. */
const chosenPrompt: Setting<string | null> = { name: 'prompt', schema: z.string().nullable(), initial: null };

/** It has no stamp, so it is the same entry in every workspace. */
function shipped(name: string, template: string): Draft {
  return draft('prompt', { name, template: blobHashOf(Buffer.alloc(0), Buffer.from(template)) });
}

const BUILT_IN = shipped(BUILT_IN_NAME, BUILT_IN_TEMPLATE);

export interface Prompt extends Pick<PromptVersion, 'name' | 'version' | 'template' | 'savedAt'> {
  /** Null until it is first used, for one that comes with the app or from a file. */
  seq: number | null;
  id: string;
}

export function readPrompt(db: Reader, seq: number): Prompt {
  const { id, body } = readEntry(db, seq, 'prompt');
  const { version } = required(db.get<{ version: number }>('SELECT version FROM prompts WHERE seq = ?', seq), 'prompt');
  const savedAt = body.written?.at ?? null;
  return { seq, id, name: body.name, version, template: readBlob(db, body.template), savedAt };
}

/** A prompt that comes with the app, whether or not this workspace has used it yet. */
export function shippedPrompt(db: Reader, name: string, template: string): Prompt {
  const { id } = shipped(name, template);
  const seq = findSeq(db, id);
  if (seq !== undefined) return readPrompt(db, seq);
  const version = db.all('SELECT 1 FROM prompts, head WHERE name = ? AND signer = author', name).length + 1;
  return { seq: null, id, name, version, template, savedAt: null };
}

function builtInPrompt(db: Reader): Prompt {
  return shippedPrompt(db, BUILT_IN_NAME, BUILT_IN_TEMPLATE);
}

/** Returns the seq of a prompt, which may take recording it. */
export function recordPrompt(tx: Transaction, ledger: Ledger, { seq, id, name, template }: Prompt): number {
  if (seq !== null) return seq;
  if (id === shipped(name, template).id) {
    tx.putBlob(template, 'public');
    return tx.appendDraft(shipped(name, template)).seq;
  }
  const { seq: meanwhile } = promptWith(tx, { name, template });
  return (
    meanwhile ?? tx.append('prompt', { name, template: tx.putBlob(template, 'private'), written: ledger.stamp() }).seq
  );
}

function allPrompts(db: Reader): Prompt[] {
  // The built-in prompt is everyone's, though a bundle may have brought it first.
  const sql = 'SELECT seq FROM prompts JOIN entries USING (seq), head WHERE signer = author OR id = ? ORDER BY seq';
  const saved = db.all<{ seq: number }>(sql, BUILT_IN.id).map(({ seq }) => readPrompt(db, seq));
  const builtIn = builtInPrompt(db);
  return builtIn.seq === null ? [...saved, builtIn] : saved;
}

/** The prompt that has a file's text, under whatever name, so that its answers serve again. Or else a new one. */
function promptWith(db: Reader, { name, template }: PromptText): Prompt {
  const all = allPrompts(db);
  const same = all.filter((one) => one.template === template);
  const version = all.filter((one) => one.name === name).length + 1;
  const unsaved = { seq: null, id: hash('sha256', template), name, version, template, savedAt: null };
  return same.find((one) => one.name === name) ?? same[0] ?? unsaved;
}

/** By `name@version`, by a name for its latest, or by its text. */
export function promptMeant(db: Reader, wanted: string | PromptText): Prompt {
  if (typeof wanted !== 'string') {
    checkTemplate(wanted.template);
    return promptWith(db, wanted);
  }
  const all = allPrompts(db);
  const prompt = all.findLast((one) => spellPrompt(one) === wanted || one.name === wanted);
  if (prompt || wanted === 'built-in') return prompt ?? builtInPrompt(db);
  throw new UserError(`This workspace has no prompt "${wanted}". It has: ${all.map(spellPrompt).join(', ')}.`);
}

export function spellPrompt({ name, version }: Prompt): string {
  return `${name}@${version}`;
}

function activeId(db: Reader): string {
  return readSetting(db, chosenPrompt) ?? BUILT_IN.id;
}

export function activePrompt(db: Reader): Prompt {
  const seq = findSeq(db, activeId(db));
  return seq === undefined ? builtInPrompt(db) : readPrompt(db, seq);
}

/** The prompt that a question is asked with, where this one was chosen. */
export function promptFor(db: Reader, chosen: Prompt, { shape }: { shape: string }): Prompt {
  const isReplaced = shape !== 'markets' && chosen.id === BUILT_IN.id;
  return isReplaced ? shippedPrompt(db, CHALLENGE_NAME, CHALLENGE_TEMPLATE) : chosen;
}

function describePrompt(db: Reader, { seq, id, ...prompt }: Prompt): PromptVersion {
  const counted = db.get<{ forecasts: number }>(
    `SELECT count(*) AS forecasts FROM forecasts
     WHERE sample IS NULL AND variant IN (SELECT seq FROM variants, head WHERE prompt = ? AND signer = author)`,
    seq,
  );
  return {
    ...prompt,
    id: seq === null ? null : id,
    builtIn: id === BUILT_IN.id,
    active: id === activeId(db),
    forecasts: counted?.forecasts ?? 0,
  };
}

export function listPrompts(db: Reader): PromptVersion[] {
  return allPrompts(db).map((prompt) => describePrompt(db, prompt));
}

function choose(tx: Transaction, id: string): void {
  writeSetting(tx, chosenPrompt, id === BUILT_IN.id ? null : id);
}

export function savePrompt(ledger: Ledger, { name, template, activate = true }: PromptDraft): Promise<PromptVersion> {
  checkTemplate(template);
  const written = ledger.stamp();
  return ledger.write((tx) => {
    recordPrompt(tx, ledger, builtInPrompt(tx));
    let prompt = allPrompts(tx).findLast((saved) => saved.name === name);
    if (prompt?.template !== template) {
      prompt = readPrompt(tx, tx.append('prompt', { name, template: tx.putBlob(template, 'private'), written }).seq);
    }
    if (activate) choose(tx, prompt.id);
    return describePrompt(tx, prompt);
  });
}

export function activatePrompt(ledger: Ledger, { name, version }: { name: string; version: number }): Promise<void> {
  return ledger.write((tx) => {
    const prompt = allPrompts(tx).find((saved) => saved.name === name && saved.version === version);
    if (!prompt) throw new UserError(`There is no version ${version} of a prompt "${name}".`);
    checkTemplate(prompt.template);
    choose(tx, prompt.id);
  });
}
