import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { leaderboard } from '../../../shared/contract/scores.ts';
import type { PublishedSite, SiteRequest, SiteSettings, SiteSummary } from '../../../shared/contract/site.ts';
import type { SignedRoot } from '../../../shared/model/checkpoint.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { arenaId } from '../../ledger/queries/arenas.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { resolveTyped } from '../../platform/paths.ts';
import { type FolderFile, type Stage, syncFolder } from '../../platform/workspace/folder.ts';
import type { Source } from '../../scoring/table/table.ts';
import type { ExportPlan } from '../bundles/exporting/plan.ts';
import type { TextPlan } from '../bundles/exporting/withhold.ts';
import { withScratch } from '../bundles/scratch.ts';
import { PATHS } from './addresses.ts';
import { planSiteBundle, writeSiteBundle } from './bundle.ts';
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
import { requirePublishable, summaryOf } from './preview.ts';
import { proofFiles, siteCheckpoint } from './proofs/files.ts';
import { checkPage } from './proofs/page.ts';
import { checkScript } from './proofs/script.ts';
import { entrantsOf, readSite, type Site } from './site.ts';
import { bundleVersion, versioner } from './versions.ts';

const FILES_A_REPORT = 100;

interface Evidence {
  signed: SignedRoot | null;
  hasBundle: boolean;
  texts: TextPlan;
}

function* pagesOf(site: Site, { signed, hasBundle, texts }: Evidence): Generator<Page> {
  yield* questionPages(site, texts);
  yield* forecasterPages(site);
  yield* questionLists(site);
  yield* scorePages(site);
  yield methodPage(site, hasBundle);
  const body = (): ReturnType<typeof checkPage> => checkPage(signed, hasBundle ? PATHS.bundle : null);
  yield { path: PATHS.check, title: 'Check this record', section: 'Check', body, hasScript: true };
}

function* filesOf(site: Site, evidence: Evidence): Generator<FolderFile> {
  yield { path: PATHS.style, content: () => SITE_STYLE };
  yield { path: PATHS.scores, content: () => `${JSON.stringify(leaderboard.parse(site.scores), null, 2)}\n` };
  yield { path: PATHS.feed, content: () => feedOf(site) };
  for (const page of pagesOf(site, evidence)) yield fileOf(site, page);
}

type Counts = Pick<PublishedSite, 'questions' | 'open' | 'forecasters'> & SiteSummary;

/** What one read of the ledger leaves to be done. */
interface Drawn {
  counts: Counts;
  /** Null while no entry may go. */
  bundle: { plan: ExportPlan; version: string } | null;
  home: string | Buffer;
}

function stagePages(ledger: Ledger, db: Source, settings: SiteSettings, script: string, stage: Stage): Drawn {
  const [versionOf, now] = [versioner(ledger, settings), ledger.now()];
  const contents = publicContents(db, settings, now);
  db.report?.({ stage: 'Choosing entries', done: 0, total: 1 });
  const plan = planSiteBundle(db, contents);
  const site = readSite(db, contents, settings, now, plan.preview.contents.selected);
  const hasBundle = plan.seqs.length > 0;
  const { questions } = site;
  const progress = (done: number): void =>
    db.report?.({ stage: 'Writing pages', done: Math.min(done, questions.length), total: questions.length + 1 });
  progress(0);
  const signed = siteCheckpoint(ledger);
  // First, so that no page shows a forecast that is newer than the checkpoint.
  for (const file of proofFiles(db, signed, script)) stage.put(file);
  let done = 0;
  for (const file of filesOf(site, { signed, hasBundle, texts: plan.shown })) {
    if (++done % FILES_A_REPORT === 0) progress(done);
    stage.put({ ...file, version: file.version && versionOf(file.version) });
  }
  const open = questions.filter(({ status }) => status === 'open').length;
  return {
    counts: {
      questions: questions.length,
      open,
      forecasters: entrantsOf(site).length,
      ...summaryOf(settings, contents, plan),
    },
    bundle: hasBundle ? { plan, version: versionOf(bundleVersion(db, contents)) } : null,
    home: fileOf(site, homePage(site, signed)).content(),
  };
}

async function stageSite(
  ledger: Ledger,
  settings: SiteSettings,
  stage: Stage,
  report: ReportProgress,
): Promise<Counts> {
  const script = await checkScript();
  const { counts, bundle, home } = ledger.read((db) =>
    stagePages(ledger, { ...db, report, kept: {} }, settings, script, stage),
  );
  if (bundle) {
    report({ stage: 'Writing the bundle', done: 0, total: 1 });
    await stage.putLarge(PATHS.bundle, bundle.version, (path) =>
      withScratch((scratch) =>
        writeSiteBundle(ledger, settings, { path, partial: `${path}.part`, scratch }, report, bundle.plan),
      ),
    );
  }
  // The last moment at which a cancel is heard.
  report({ stage: 'Updating the site', done: 0, total: 1 });
  // Last, so that a first site has no front page until all that it leads to is there.
  stage.put({ path: PATHS.home, content: () => home });
  return counts;
}

export async function publishSite(
  { ledger }: Dependencies,
  { directory: given, ...settings }: SiteRequest,
  report: ReportProgress,
): Promise<PublishedSite> {
  requirePublishable(ledger);
  if (settings.arena !== undefined) arenaId(ledger.db, settings.arena);
  const directory = resolveTyped(given);
  const { result, changes } = await syncFolder(
    directory,
    (stage) => stageSite(ledger, settings, stage, report),
    () => report({ stage: 'Waiting for another publisher', done: 0, total: 1 }),
  );
  return { directory, ...result, ...changes };
}
