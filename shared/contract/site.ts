import { z } from 'zod';
import { withProgress } from './progress.ts';
import { safe } from './route.ts';
import { baseUrl } from './services.ts';

/** What stays out of a site, and of its bundle, unless it is named. */
export const SITE_EXTRAS = ['private', 'notes', 'sources', 'replies', 'addresses'] as const;
export type SiteExtra = (typeof SITE_EXTRAS)[number];

const siteSettings = z.object({
  arena: z.string().trim().min(1).optional().describe('Only this arena. The whole workspace, if absent'),
  title: z.string().trim().min(1).max(120).optional(),
  url: baseUrl.optional().describe("The site's public address, for the links in its feed"),
  include: z.array(z.enum(SITE_EXTRAS)).default([]),
});
export type SiteSettings = z.infer<typeof siteSettings>;

export const siteRequest = siteSettings.extend({ directory: z.string().min(1) });
export type SiteRequest = z.infer<typeof siteRequest>;

const count = z.int().nonnegative();

const olderEntries = z
  .object({
    entries: count.describe('They hold a text that stays out, and that cannot be taken out of them'),
    forecasts: count.describe('On the pages and not in the bundle, as they are among those entries or refer to them'),
    questions: count.describe('Likewise'),
    include: z.array(z.enum(SITE_EXTRAS)).describe('Naming these lets them all into the bundle'),
  })
  .describe('Entries from a file or from Reckoner 0.1.0, which the bundle lacks');
export type OlderEntries = z.infer<typeof olderEntries>;

const siteSummary = z.object({
  include: z.array(z.enum(SITE_EXTRAS)),
  sealed: z
    .object({
      deadline: count.describe('Challenges before their deadline, or cancelled before it'),
      entrants: count.describe('Open events on which outside entrants could copy a forecast'),
      blind: count.describe('Open events that blind mode hides'),
    })
    .describe('The questions whose forecasts are published only as commitments, by reason'),
  older: olderEntries.nullable().describe('Null if there are none'),
});
export type SiteSummary = z.infer<typeof siteSummary>;

const sitePreview = siteSummary.extend({
  events: count,
  challenges: count,
  forecasts: count.describe('Shown in full'),
  commitments: count,
  rationales: count.describe('Those that are shown'),
  forecasters: z.array(z.string()).describe('Their names'),
  unlisted: count.describe('Questions outside the arena, and those that agents set themselves'),
  extras: z
    .record(z.enum(SITE_EXTRAS), count)
    .describe('How many private questions, and texts of each other kind, there are. They go in only if included'),
  containing: count.describe('Other texts that stay out, as they quote or may hold one that does'),
});
export type SitePreview = z.infer<typeof sitePreview>;

const publishedSite = siteSummary.extend({
  directory: z.string(),
  questions: z.int().describe('The events and challenges that it lists'),
  open: z.int(),
  forecasters: z.int(),
  written: z.int().describe('Files that are new or changed'),
  unchanged: z.int(),
  removed: z.int(),
  kept: z.array(z.string()).describe('Files that it no longer holds, left in place because they were edited'),
});
export type PublishedSite = z.infer<typeof publishedSite>;

export const site = {
  /** What `publish` would make public, and what it would not. */
  preview: safe.input(siteSettings).output(withProgress(sitePreview)),
  /** Writes a static site, or brings one up to date. */
  publish: safe.input(siteRequest).output(withProgress(publishedSite)),
};
