import type { ReportProgress } from '../../../shared/contract/progress.ts';
import type { Verification } from '../../../shared/contract/workspace.ts';
import { rebuildProjections, verifyLedger } from '../../ledger/verify.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { SCORES_FILE } from './store.ts';
import { firstWrongEvent, rebuildTable } from './table.ts';

/** Once the projections are known to follow from the entries, scores worked out anew from them do too. */
function withScores({ ledger }: Dependencies, found: Verification, report: ReportProgress): Verification {
  const wrong = found.ok ? ledger.read((db) => firstWrongEvent({ ...db, report })) : undefined;
  if (!wrong) return found;
  const message = `The table of scores (${SCORES_FILE}) disagrees with the entries, first on ${wrong.key}. Rebuilding mends this.`;
  return { ...found, ok: false, problems: [{ part: 'scores', seq: wrong.seq, message }] };
}

export function verifyWorkspace(deps: Dependencies, _: unknown, report: ReportProgress): Verification {
  return withScores(deps, verifyLedger(deps.ledger, report), report);
}

export async function rebuildWorkspace(deps: Dependencies, _: unknown, report: ReportProgress): Promise<Verification> {
  const found = await rebuildProjections(deps.ledger, report);
  deps.ledger.read((db) => rebuildTable({ ...db, report }));
  return withScores(deps, found, report);
}
