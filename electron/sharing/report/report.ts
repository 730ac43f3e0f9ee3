import { renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ReportRequest, WrittenReport } from '../../../shared/contract/checkpoints.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { writesNotes } from '../../ledger/queries/notes.ts';
import { readShownBundle } from '../../ledger/shown-bundle.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { readLeaderboard } from '../../scoring/verdicts/leaderboard.ts';
import { reportData } from './data.ts';
import { omissionsOf, renderPage } from './page.ts';

export function writeReport(
  deps: Dependencies,
  request: ReportRequest & { partial: string },
  report: ReportProgress,
): WrittenReport {
  const path = resolve(request.path);
  if (!/\.html?$/i.test(path)) throw new UserError(`A report's name must end in .html, and ${path} does not.`);
  const shown = readShownBundle(deps.ledger)?.verification;
  const bundle = shown ? { signed: shown.signed, contents: shown.contents } : null;
  const data = deps.ledger.read((db) =>
    reportData(
      deps.ledger,
      readLeaderboard(db, request.settings),
      bundle,
      request.withoutNotes ? (forecaster) => writesNotes(db, forecaster) : undefined,
    ),
  );
  const page = renderPage(data);
  // The last moment at which a cancel is heard.
  report({ stage: 'Writing the report', done: 0, total: 1 });
  try {
    writeFileSync(request.partial, page, { flush: true });
    renameSync(request.partial, path);
  } catch (error) {
    throw new UserError(`Cannot write ${path} (${messageOf(error).split(',')[0]}).`);
  }
  return { path, bytes: Buffer.byteLength(page), events: data.events.length, omissions: omissionsOf(data) };
}
