import type { BundleContents, ExportOptions, ExportPreview } from '../../../../shared/contract/bundles.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import { readHead } from '../../../ledger/entries.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import type { Reader } from '../../../ledger/sql.ts';
import type { Dependencies } from '../../../platform/dependencies.ts';
import { countForecasts, countIn } from '../format/contents.ts';
import { type Choice, chooseEntries } from './choose.ts';
import { planTexts, type TextPlan } from './withhold.ts';

export interface ExportPlan extends Choice {
  texts: TextPlan;
  preview: ExportPreview;
}

function countEntries(
  db: Reader,
  seqs: number[],
): Pick<BundleContents, 'entries' | 'kinds' | 'events' | 'forecasters'> {
  const chosen = new Set(seqs);
  const isChosen = (seq: number): boolean => chosen.has(seq);
  const kinds = db
    .all<{ kind: string; seqs: string }>('SELECT kind, json_group_array(seq) AS seqs FROM entries GROUP BY kind')
    .map((group) => [group.kind, countIn(group.seqs, isChosen)] as const);
  return {
    entries: seqs.length,
    kinds: Object.fromEntries(kinds.filter(([, count]) => count > 0)),
    events: db.all<{ seq: number }>('SELECT seq FROM events').filter(({ seq }) => isChosen(seq)).length,
    forecasters: countForecasts(db, isChosen),
  };
}

/** `db` is one read of the ledger. */
export function planExport(ledger: Ledger, db: Reader, options: ExportOptions): ExportPlan {
  if (ledger.isBundle) throw new UserError('A bundle is open. Pass its file on, or merge it and export from there.');
  const { size } = readHead(db);
  const choice = chooseEntries(db, options, ledger.now());
  const texts = planTexts(db, choice.seqs, options.withhold);
  const withheld = { sources: 0, replies: 0, notes: 0, containing: 0, neverReceived: 0 };
  for (const reason of texts.values()) if (reason) withheld[reason] += 1;
  const withheldTexts = Object.values(withheld).reduce((total, count) => total + count);
  const openChallenges = choice.openChallenges.length;
  const contents: BundleContents = {
    complete: choice.seqs.length === size,
    filter: options.filter,
    ledgerEntries: size,
    ...countEntries(db, choice.seqs),
    texts: texts.size - withheldTexts,
    withhold: [...new Set(options.withhold)],
    withheldTexts,
    openChallengesLeftOut: options.includeOpenChallenges ? 0 : openChallenges,
    privateQuestionsLeftOut: choice.privateQuestions,
  };
  return { ...choice, texts, preview: { signer: ledger.author, contents, withheld, openChallenges } };
}

export function previewExport({ ledger }: Dependencies, options: ExportOptions): ExportPreview {
  return ledger.read((db) => planExport(ledger, db, options).preview);
}
