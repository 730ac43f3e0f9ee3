import { heavy, type Routes } from '../../platform/routes.ts';

export const site: Routes<'site'> = {
  preview: heavy(async () => (await import('./preview.ts')).previewSite),
  publish: heavy(async () => (await import('./publish.ts')).publishSite),
};
