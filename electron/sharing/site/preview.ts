import { withholding } from '../../../shared/contract/bundles.ts';
import type { SitePreview, SiteSettings, SiteSummary } from '../../../shared/contract/site.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { privateEvents } from '../../ledger/queries/privacy.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { eventsOf } from '../../scoring/table/load.ts';
import { planTexts } from '../bundles/exporting/withhold.ts';
import { planSiteBundle, type SiteBundlePlan } from './bundle.ts';
import { type PublicContents, publicContents } from './contents.ts';

export function requirePublishable(ledger: Ledger): void {
  if (ledger.isBundle) throw new UserError('A bundle is open. Merge it, and publish from your workspace.');
}

export function summaryOf(
  { include }: SiteSettings,
  { seals }: PublicContents,
  { older }: SiteBundlePlan,
): SiteSummary {
  const sealed = { deadline: 0, entrants: 0, blind: 0 };
  for (const seal of seals.values()) sealed[seal] += 1;
  return { include, sealed, older };
}

/** Each text counts under its own kind, whether that stays out or not. */
function countTexts(db: Reader, seqs: number[]): Omit<SitePreview['extras'], 'private'> {
  const counts = { notes: 0, sources: 0, replies: 0, addresses: 0 };
  const { texts, inline } = planTexts(db, seqs, withholding.options, () => false);
  for (const reason of [...texts.values(), ...inline.map((use) => use.reason)])
    if (reason && reason !== 'containing' && reason !== 'neverReceived') counts[reason] += 1;
  return counts;
}

const FORECASTS = `SELECT event, variant, written_here AS hasNonce, body ->> 'rationale' AS rationale
  FROM json_each(?) CROSS JOIN forecasts ON event = value CROSS JOIN entries USING (seq) WHERE sample IS NULL`;

/** What publishing would make public, from the plan of the site's own bundle. */
export function previewSite({ ledger }: Dependencies, settings: SiteSettings): SitePreview {
  requirePublishable(ledger);
  return ledger.read((db) => {
    const contents = publicContents(db, settings, ledger.now());
    const { events, seals, privates } = contents;
    const plan = planSiteBundle(db, contents);
    const { shown } = plan;
    const all = db.all<{ event: number; variant: number; hasNonce: number; rationale: string | null }>(
      FORECASTS,
      JSON.stringify(events.map(({ seq }) => seq)),
    );
    const open = all.filter(({ event }) => !seals.has(event));
    const answering = new Set(all.map(({ variant }) => variant));
    const names = readVariants(db).flatMap(({ seq, displayName }) => (answering.has(seq) ? displayName : []));
    const challenges = events.filter(({ sealed }) => sealed).length;
    const [everyPrivate, total] = [privateEvents(db), eventsOf(db).filter(({ seq }) => !privates.has(seq)).length];
    const isIncluded = settings.include.includes('private');
    return {
      ...summaryOf(settings, contents, plan),
      events: events.length - challenges,
      challenges,
      forecasts: open.length,
      commitments: all.filter(({ event, hasNonce }) => hasNonce && seals.has(event)).length,
      rationales: open.filter(({ rationale }) => shown.texts.get(rationale ?? '') === null).length,
      forecasters: [...new Set(names)].sort((a, b) => a.localeCompare(b, 'en')),
      unlisted: total - events.length,
      extras: {
        private: isIncluded ? events.filter(({ seq }) => everyPrivate.has(seq)).length : everyPrivate.size,
        ...countTexts(db, shown.seqs),
      },
      containing: shown.texts
        .values()
        .filter((reason) => reason === 'containing')
        .toArray().length,
    };
  });
}
