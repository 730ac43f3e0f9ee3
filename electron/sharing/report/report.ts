import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ReportRequest, WrittenReport } from '../../../shared/contract/checkpoints.ts';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { readShownBundle } from '../../ledger/shown-bundle.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { readLeaderboard } from '../../scoring/table/leaderboard.ts';
import { reportData } from './data.ts';
import { omissionsOf, renderPage } from './page.ts';

/** The page shows every rationale that the ledger holds. */
export function writeReport(deps: Dependencies, request: ReportRequest): WrittenReport {
  const path = resolve(request.path);
  if (!/\.html?$/i.test(path)) throw new UserError(`A report's name must end in .html, and ${path} does not.`);
  const shown = readShownBundle(deps.ledger)?.verification;
  const bundle = shown ? { signed: shown.signed, contents: shown.contents } : null;
  const data = deps.ledger.read((db) => reportData(deps.ledger, readLeaderboard(db, request.settings), bundle));
  const page = renderPage(data);
  const partial = `${path}.${process.pid}.part`;
  try {
    writeFileSync(partial, page, { flush: true });
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    throw new UserError(`Cannot write ${path} (${messageOf(error).split(',')[0]}).`);
  }
  return { path, bytes: Buffer.byteLength(page), events: data.events.length, omissions: omissionsOf(data) };
}
