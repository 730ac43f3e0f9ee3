import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ReportRequest, WrittenReport } from '../../../shared/contract/checkpoints.ts';
import type { Leaderboard } from '../../../shared/contract/scores.ts';
import { messageOf, UserError } from '../../../shared/errors.ts';
import type { Dependencies } from '../../dependencies.ts';
import { scoreLeaderboard } from '../../evaluation/leaderboard.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type ReportData, type ReportedBundle, reportData } from './data.ts';
import { DATA_OPENS, renderPage } from './page.ts';

const TOLERANCE = 1e-9;

/** The page for `scores`, which must be this ledger's. It shows every rationale that the ledger holds. */
export function renderReport(ledger: Ledger, scores: Leaderboard, bundle: ReportedBundle | null = null): string {
  return renderPage(reportData(ledger, scores, bundle));
}

/** The path of the first value that differs, or null. */
function difference(stated: unknown, expected: unknown, path: string): string | null {
  if (typeof stated === 'number' && typeof expected === 'number') {
    return Math.abs(stated - expected) <= TOLERANCE ? null : path;
  }
  if (typeof stated !== 'object' || typeof expected !== 'object' || !stated || !expected) {
    return stated === expected ? null : path;
  }
  for (const key of new Set([...Object.keys(expected), ...Object.keys(stated)])) {
    const found = difference(Reflect.get(stated, key), Reflect.get(expected, key), `${path}.${key}`);
    if (found !== null) return found;
  }
  return null;
}

/** The data that a page carries, if the page is exactly what that data gives. The page is never run. */
function dataBehind(page: string): ReportData | null {
  const start = page.indexOf(DATA_OPENS) + DATA_OPENS.length;
  try {
    // Data of any other shape either throws here, or differs from what is expected.
    const data = JSON.parse(page.slice(start, page.indexOf('</script>', start))) as ReportData;
    return renderPage(data) === page ? data : null;
  } catch {
    return null;
  }
}

/** Why a page does not state what is expected, or null if it does. Expect a whole `reportData` to check all of it. */
export function reportProblem(page: string, expected: Pick<ReportData, 'scores'> & Partial<ReportData>): string | null {
  const data = dataBehind(page);
  if (!data)
    return 'report.html is not the page that its own figures give: it has been edited, or another release of Reckoner wrote it.';
  for (const [part, value] of Object.entries(expected)) {
    const path = difference(Reflect.get(data, part), value, part);
    if (path !== null) return `report.html states something else than the bundle does, at ${path}.`;
  }
  return null;
}

export function writeReport(deps: Dependencies, request: ReportRequest): WrittenReport {
  const path = resolve(request.path);
  if (!/\.html?$/i.test(path)) throw new UserError(`A report's name must end in .html, and ${path} does not.`);
  if (deps.ledger.isReadOnly) {
    throw new UserError('This bundle is open read-only. It has its own report.html: unzip it to read that.');
  }
  const data = deps.ledger.read(() => reportData(deps.ledger, scoreLeaderboard(deps, request.settings)));
  const page = renderPage(data);
  const partial = `${path}.${process.pid}.part`;
  try {
    writeFileSync(partial, page, { flush: true });
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    throw new UserError(`Cannot write ${path} (${messageOf(error).split(',')[0]}).`);
  }
  return { path, bytes: Buffer.byteLength(page), events: data.events.length, omissions: data.omissions };
}
