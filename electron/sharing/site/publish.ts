import { createHmac } from 'node:crypto';
import manifest from '../../../package.json' with { type: 'json' };
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { leaderboard } from '../../../shared/contract/scores.ts';
import type { PublishedSite, SiteRequest, SiteSettings } from '../../../shared/contract/site.ts';
import type { SignedRoot } from '../../../shared/model/checkpoint.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { arenaId } from '../../ledger/queries/arenas.ts';
import { signBytes } from '../../ledger/signing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { resolveTyped } from '../../platform/paths.ts';
import { type FolderFile, type Stage, syncFolder } from '../../platform/workspace/folder.ts';
import { SCORING_VERSION } from '../../scoring/table/table.ts';
import { REPORT_VERSION } from '../report/page.ts';
import { PATHS } from './addresses.ts';
import { publicContents } from './contents.ts';
import { feedOf } from './pages/feed.ts';
import { forecasterPages } from './pages/forecasters.ts';
import { fileOf, type Page } from './pages/frame.ts';
import { homePage } from './pages/home.ts';
import { questionLists } from './pages/lists.ts';
import { methodPage } from './pages/method.ts';
import { questionPages } from './pages/question.ts';
import { scorePages } from './pages/standings.ts';
import { SITE_STYLE } from './pages/style.ts';
import { proofFiles, siteCheckpoint } from './proofs/files.ts';
import { checkPage } from './proofs/page.ts';
import { readSite, type Site } from './site.ts';

const FILES_A_REPORT = 100;

function* pagesOf(site: Site, signed: SignedRoot | null, hasBundle: boolean): Generator<Page> {
  yield* questionPages(site);
  yield* forecasterPages(site);
  yield* questionLists(site);
  yield* scorePages(site);
  yield methodPage(site, hasBundle);
  const body = (): ReturnType<typeof checkPage> => checkPage(signed, hasBundle ? PATHS.bundle : null);
  yield { path: PATHS.check, title: 'Check this record', section: 'Check', body, hasScript: true };
  // Last, so that a first site has no front page until all that it leads to is there.
  yield homePage(site, signed);
}

function* filesOf(site: Site, signed: SignedRoot | null, hasBundle: boolean): Generator<FolderFile> {
  yield { path: PATHS.style, content: () => SITE_STYLE };
  yield { path: PATHS.scores, content: () => `${JSON.stringify(leaderboard.parse(site.scores), null, 2)}\n` };
  yield { path: PATHS.feed, content: () => feedOf(site) };
  for (const page of pagesOf(site, signed, hasBundle)) yield fileOf(site, page);
}

/**
 * Joins a file's own version to what every file rests on. The folder's record is as public as the site, so it is keyed by a
 * signature that is never shown, and nothing can be tested against it.
 */
function versioner(ledger: Ledger, { arena, title, include }: SiteSettings): (own: string) => string {
  // A merge can bring a text that an earlier one withheld, with no entry on its event.
  const [arrived] = ledger.db.column('SELECT count(*) FROM withheld CROSS JOIN blobs USING (hash)');
  const common = [manifest.version, REPORT_VERSION, SCORING_VERSION, arena, title, include.toSorted(), arrived];
  const key = signBytes(ledger, Buffer.from(`Reckoner site files\n${JSON.stringify(common)}`));
  return (own) => createHmac('sha256', key).update(own).digest('base64url').slice(0, 22);
}

type Counts = Pick<PublishedSite, 'questions' | 'open' | 'forecasters'>;

async function stageSite(
  ledger: Ledger,
  settings: SiteSettings,
  stage: Stage,
  report: ReportProgress,
): Promise<Counts> {
  const versionOf = versioner(ledger, settings);
  const hasBundle = false;
  const { signed, counts } = ledger.read((read) => {
    const [db, now] = [{ ...read, report, kept: {} }, ledger.now()];
    const site = readSite(db, publicContents(db, settings, now), settings, now);
    const { questions, forecasters } = site;
    const checkpoint = siteCheckpoint(ledger);
    let done = 0;
    for (const file of filesOf(site, checkpoint, hasBundle)) {
      if (done++ % FILES_A_REPORT === 0)
        report({ stage: 'Writing pages', done: Math.min(done, questions.length), total: questions.length + 1 });
      stage.put({ ...file, version: file.version && versionOf(file.version) });
    }
    const open = questions.filter(({ status }) => status === 'open').length;
    return { signed: checkpoint, counts: { questions: questions.length, open, forecasters: forecasters.length } };
  });
  for (const file of await proofFiles(ledger.db, signed)) stage.put(file);
  return counts;
}

export async function publishSite(
  { ledger }: Dependencies,
  { directory: given, ...settings }: SiteRequest,
  report: ReportProgress,
): Promise<PublishedSite> {
  if (ledger.isBundle) throw new UserError('A bundle is open. Merge it, and publish from your workspace.');
  if (settings.arena !== undefined) arenaId(ledger.db, settings.arena);
  const directory = resolveTyped(given);
  const { result, changes } = await syncFolder(
    directory,
    async (stage) => {
      const counts = await stageSite(ledger, settings, stage, report);
      // The last moment at which a cancel is heard.
      report({ stage: 'Updating the site', done: 0, total: 1 });
      return counts;
    },
    () => report({ stage: 'Waiting for another publisher', done: 0, total: 1 }),
  );
  return { directory, ...result, ...changes };
}
