import { heavy, type Routes } from '../../platform/routes.ts';

export const reports: Routes<'reports'> = {
  write: heavy(async () => (await import('./report.ts')).writeReport),
};
