import { heavy, type Routes } from '../routes.ts';

export const backup: Routes<'backup'> = {
  make: heavy(async () => (await import('./backup.ts')).backUp),
};
