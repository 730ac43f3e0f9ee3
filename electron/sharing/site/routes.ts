import { heavy, type Routes } from '../../platform/routes.ts';

export const site: Routes<'site'> = {
  publish: heavy(async () => (await import('./publish.ts')).publishSite),
};
