import { type Exported, exportOptions } from '../../../shared/contract/bundles.ts';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import type { OlderEntries, SiteSettings } from '../../../shared/contract/site.ts';
import { isChallenge } from '../../../shared/model/event-key.ts';
import { findSeq, readEntry, readHead } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { referencesOf } from '../../ledger/references.ts';
import type { Reader } from '../../ledger/sql.ts';
import { type BundlePlace, writeBundle } from '../bundles/export.ts';
import { type ExportPlan, planOf } from '../bundles/exporting/plan.ts';
import { findSecrets, type Secrets } from '../bundles/exporting/secrets.ts';
import { planTexts } from '../bundles/exporting/withhold.ts';
import { countForecasts } from '../bundles/format/tables.ts';
import { type PublicContents, publicContents } from './contents.ts';
import type { Chosen } from './entries.ts';

export interface SiteBundlePlan extends ExportPlan {
  /** The entries and texts behind the pages. The bundle holds them all, but for the `older` ones. */
  shown: Chosen;
  older: OlderEntries | null;
}

/** Without one of its terms, results or rulings an event would be misread, so the whole event goes with it. */
function eventsDecidedBy(db: Reader, seq: number): number[] {
  const sql = 'SELECT event FROM versions WHERE seq = ? UNION ALL SELECT event FROM resolutions WHERE seq = ?';
  const entry = readEntry(db, seq);
  const ruledOn = entry.kind === 'decision' ? referencesOf(entry).entries.flatMap((id) => findSeq(db, id) ?? []) : [];
  return [seq, ...ruledOn].flatMap((one) => db.column(sql, one, one));
}

function olderEntries(db: Reader, contents: PublicContents, held: Chosen): OlderEntries {
  const { shown, isSecret } = contents.entries();
  const seqs = [...new Set(shown.inline.map(({ seq }) => seq))];
  const lacking = JSON.stringify([...new Set(shown.seqs).difference(new Set(held.seqs))]);
  const count = (table: string, condition = 'TRUE'): number =>
    db.column(`SELECT seq FROM json_each(?) CROSS JOIN ${table} ON seq = value WHERE ${condition}`, lacking).length;
  const include = contents.withhold.filter((choice) => {
    let own: Secrets | undefined;
    const isOwn: Secrets = (text) =>
      typeof text === 'string' && isSecret(text) && (own ??= findSecrets(db, [choice]))(text);
    return planTexts(db, seqs, [choice], isOwn).inline.length > 0;
  });
  return { entries: seqs.length, forecasts: count('forecasts', 'sample IS NULL'), questions: count('events'), include };
}

/** The bundle holds what the pages show. */
export function planSiteBundle(db: Reader, contents: PublicContents): SiteBundlePlan {
  const { events, seals, withhold, privates } = contents;
  const entries = contents.entries();
  const { shown, filter } = entries;
  const options = exportOptions.parse({ withhold, filter });
  // A text inside an entry can stay out only with its entry, and so with all that refers to that.
  const barred = [...new Set(shown.inline.map(({ seq }) => seq))].flatMap((seq) => [seq, ...eventsDecidedBy(db, seq)]);
  const held = barred.length > 0 ? entries.without(barred) : shown;
  const { seqs } = held;
  const openChallenges = events.filter(({ seq, key }) => seals.has(seq) && isChallenge(key)).map(({ seq }) => seq);
  const plan = planOf(db, options, { seqs, openChallenges, privateQuestions: 0 }, held);
  // Neither a count nor a name may tell of a private question, or of a forecaster that the site does not show.
  const chosen = new Set(seqs);
  const counts = countForecasts(db, (seq) => chosen.has(seq), privates);
  const { contents: stated } = plan.preview;
  stated.forecasters = counts.filter(({ inBundle }) => inBundle > 0);
  stated.privateQuestionsLeftOut = undefined;
  return { ...plan, shown, older: held === shown ? null : olderEntries(db, contents, held) };
}

class NothingToBundle extends Error {}

/** Writes a site's bundle, or gives null if no entry may go yet. `planned` serves if the ledger has not grown since. */
export async function writeSiteBundle(
  ledger: Ledger,
  settings: SiteSettings,
  place: BundlePlace,
  report: ReportProgress,
  planned?: ExportPlan,
): Promise<Exported | null> {
  const choose = (db: Reader): ExportPlan => {
    const isCurrent = planned?.preview.contents.ledgerEntries === readHead(db).size;
    const plan = isCurrent ? planned : planSiteBundle(db, publicContents(db, settings, ledger.now()));
    if (plan.seqs.length === 0) throw new NothingToBundle();
    return plan;
  };
  try {
    return (await writeBundle(ledger, { ...place, scoring: exportOptions.parse({}).scoring }, choose, report)).result;
  } catch (error) {
    if (error instanceof NothingToBundle) return null;
    throw error;
  }
}
