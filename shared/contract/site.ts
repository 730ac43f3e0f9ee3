import { z } from 'zod';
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
