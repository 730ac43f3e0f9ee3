import { z } from 'zod';
import { withProgress } from './progress.ts';
import { safe } from './route.ts';
import { baseUrl } from './services.ts';

/** What stays out of a site, and of its bundle, unless it is named. */
export const SITE_EXTRAS = ['private', 'notes', 'sources', 'replies', 'addresses'] as const;
export type SiteExtra = (typeof SITE_EXTRAS)[number];

export const siteSettings = z.object({
  arena: z.string().trim().min(1).optional().describe('Only this arena. The whole workspace, if absent'),
  title: z.string().trim().min(1).max(120).optional(),
  url: baseUrl.optional().describe("The site's public address, for the links in its feed"),
  include: z.array(z.enum(SITE_EXTRAS)).default([]),
});
export type SiteSettings = z.infer<typeof siteSettings>;

export const siteRequest = siteSettings.extend({ directory: z.string().min(1) });
export type SiteRequest = z.infer<typeof siteRequest>;

const publishedSite = z.object({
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
  /** Writes a static site, or brings one up to date. */
  publish: safe.input(siteRequest).output(withProgress(publishedSite)),
};
