import type { ExportPreview, Withholding } from '../../../../shared/contract/bundles.ts';
import { showsSources } from '../../../../shared/model/common.ts';
import type { Body, Entry, Kind } from '../../../../shared/model/entry.ts';
import { isWithheld, readBlob } from '../../../ledger/blobs.ts';
import { entryOf, readEntry } from '../../../ledger/entries.ts';
import { referencesOf } from '../../../ledger/references.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { draftAt } from '../drafts.ts';
import { quotationFinder } from './quotes.ts';

export type Reason = keyof ExportPreview['withheld'];

/** Every text that the chosen entries refer to, by hash, with the reason why it is withheld, or null if it goes. */
export type TextPlan = Map<string, Reason | null>;

interface Withholder {
  db: Reader;
  chosen: Withholding[];
  hold: (reason: Reason, ...hashes: (string | undefined)[]) => void;
}

/** A file does not say whether its forecaster is a person, so its rationales count as notes. */
function isNote({ db, chosen }: Withholder, { forecaster }: { forecaster: string }): boolean {
  return chosen.includes('notes') && ['person', 'imported'].includes(readEntry(db, forecaster, 'forecaster').body.type);
}

function holdNote(withholder: Withholder, body: Body<'forecast'>): void {
  if (body.rationale && isNote(withholder, body)) withholder.hold('notes', body.rationale);
}

function holdCall({ chosen, hold }: Withholder, { purpose, mode, request, reply }: Body<'attempt'>): void {
  if (chosen.includes('replies')) hold('replies', request, reply);
  if (chosen.includes('sources') && (mode === undefined || showsSources(mode))) {
    // A research call's reply is where a source's summary came from.
    hold('containing', request, purpose === 'research' ? reply : undefined);
  }
  if (chosen.includes('notes') && purpose === 'assessment') hold('containing', request, reply);
}

const RULES: { [K in Kind]?: (withholder: Withholder, body: Body<K>) => void } = {
  context({ chosen, hold }, { sources }) {
    if (chosen.includes('sources')) hold('sources', ...sources.map(({ text }) => text));
  },
  attempt: holdCall,
  forecast: holdNote,

  assessment(withholder, body) {
    const judged = body.type === 'judge' ? readEntry(withholder.db, body.forecast, 'forecast').body : null;
    if (judged && isNote(withholder, judged)) withholder.hold('containing', body.explanation);
  },
};

function applyRule<K extends Kind>(withholder: Withholder, { kind, body }: Entry<K>): void {
  RULES[kind]?.(withholder, body);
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
  const hold: Withholder['hold'] = (reason, ...hashes) => {
    for (const hash of hashes) if (hash && plan.get(hash) === null) plan.set(hash, reason);
  };
  for (const seq of seqs) {
    const entry = entryOf(db, { ...draftAt(db, seq), seq, recordedAt: 0 });
    for (const hash of referencesOf(entry).blobs) {
      if (!plan.has(hash)) plan.set(hash, isWithheld(db, hash) ? 'neverReceived' : null);
      // A receipt's texts are its proof, and a template is filled in only later.
      if (entry.kind === 'receipt' || entry.kind === 'prompt') needed.add(hash);
    }
    applyRule({ db, chosen, hold }, entry);
  }
  holdQuotations(db, plan, needed);
  return plan;
}
