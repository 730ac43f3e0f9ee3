import { heavy, type Routes } from '../../platform/routes.ts';
import { recordPublishing } from './published.ts';

export const site: Routes<'site'> = {
  preview: heavy(async () => (await import('./preview.ts')).previewSite),
  publish: heavy(async () => {
    const { publishSite } = await import('./publish.ts');
    return (deps, input, report) => recordPublishing(deps.ledger, input, () => publishSite(deps, input, report));
  }),
};
