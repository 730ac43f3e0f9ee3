import type { ExportPreview, Withholding } from '../../../../shared/contract/bundles.ts';
import { showsSources } from '../../../../shared/model/common.ts';
import type { Body, Entry, Kind } from '../../../../shared/model/entry.ts';
import { isWithheld, readBlob } from '../../../ledger/blobs.ts';
import { entryOf, readEntry } from '../../../ledger/entries.ts';
import { referencesOf } from '../../../ledger/references.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { draftAt } from '../format/drafts.ts';
import { quotationFinder } from './quotes.ts';

export type Reason = keyof ExportPreview['withheld'];

/** Every text that the chosen entries refer to, by hash, with the reason why it is withheld, or null if it goes. */
export type TextPlan = Map<string, Reason | null>;

/** Of some entries, those that may refer to a text. Forecasts are most of a ledger, and dear to read for nothing. */
const WITH_TEXTS = `SELECT seq FROM json_each(?) CROSS JOIN entries ON seq = value
  WHERE kind != 'forecast' OR instr(body, '"rationale":')`;

interface Planner {
  db: Reader;
  chosen: Withholding[];
  hold: (reason: Reason, ...hashes: (string | undefined)[]) => void;
  /** Each forecaster and round, joined, for which a tool has so far been called. */
  usedTools: Set<string>;
}

/** A file does not say whether its forecaster is a person, so its rationales count as notes. */
function isNote({ db, chosen }: Planner, { forecaster }: { forecaster: string }): boolean {
  return chosen.includes('notes') && ['person', 'imported'].includes(readEntry(db, forecaster, 'forecaster').body.type);
}

function holdNote(planner: Planner, body: Body<'forecast'>): void {
  if (body.rationale && isNote(planner, body)) planner.hold('notes', body.rationale);
}

function holdCall({ chosen, hold, usedTools }: Planner, body: Body<'attempt'>): void {
  const { forecaster, round, purpose, mode, request, reply } = body;
  const maySeeSources = mode === undefined || showsSources(mode) || usedTools.has(`${forecaster}${round}`);
  if (chosen.includes('replies')) hold('replies', request, reply);
  if (chosen.includes('sources') && maySeeSources) {
    // A research call's reply is where a source's summary came from.
    hold('containing', request, purpose === 'research' ? reply : undefined);
  }
  if (chosen.includes('notes') && purpose === 'assessment') hold('containing', request, reply);
}

const RULES: { [K in Kind]?: (planner: Planner, body: Body<K>) => void } = {
  context({ chosen, hold }, { sources }) {
    if (chosen.includes('sources')) hold('sources', ...sources.map(({ text }) => text));
  },
  attempt: holdCall,
  step({ chosen, hold, usedTools }, { forecaster, round, input, output }) {
    usedTools.add(`${forecaster}${round}`);
    if (chosen.includes('replies')) hold('replies', input, output);
    if (chosen.includes('sources')) hold('containing', output);
  },
  page({ chosen, hold }, { text }) {
    if (chosen.includes('sources')) hold('sources', text);
  },
  experiment({ chosen, hold }, { file }) {
    if (chosen.includes('notes')) hold('notes', file);
  },
  forecast: holdNote,
  assessment(planner, body) {
    const judged = body.type === 'judge' ? readEntry(planner.db, body.forecast, 'forecast').body : null;
    if (judged && isNote(planner, judged)) planner.hold('containing', body.explanation);
  },
};

function applyRule<K extends Kind>(planner: Planner, { kind, body }: Entry<K>): void {
  RULES[kind]?.(planner, body);
}

function holdQuotations(db: Reader, plan: TextPlan, needed: Set<string>): void {
  const secrets = [...plan].filter(([, reason]) => reason === 'sources' || reason === 'notes');
  if (secrets.length === 0) return;
  const quotes = quotationFinder(secrets.values().map(([hash]) => readBlob(db, hash)));
  for (const [hash, reason] of plan) {
    if (reason === null && !needed.has(hash) && quotes(readBlob(db, hash))) plan.set(hash, 'containing');
  }
}

/** Decides which texts stay out: those that the owner chose, and all that would give them away. */
export function planTexts(db: Reader, seqs: number[], chosen: Withholding[]): TextPlan {
  const plan: TextPlan = new Map();
  const needed = new Set<string>();
  const hold: Planner['hold'] = (reason, ...hashes) => {
    for (const hash of hashes) if (hash && plan.get(hash) === null) plan.set(hash, reason);
  };
  const planner = { db, chosen, hold, usedTools: new Set<string>() };
  for (const { seq } of db.all<{ seq: number }>(WITH_TEXTS, JSON.stringify(seqs))) {
    const entry = entryOf(db, { ...draftAt(db, seq), seq, recordedAt: 0 });
    for (const hash of referencesOf(entry).blobs) {
      if (!plan.has(hash)) plan.set(hash, isWithheld(db, hash) ? 'neverReceived' : null);
      // A receipt's texts are its proof, and a template is filled in only later.
      if (entry.kind === 'receipt' || entry.kind === 'prompt') needed.add(hash);
    }
    applyRule(planner, entry);
  }
  holdQuotations(db, plan, needed);
  return plan;
}
