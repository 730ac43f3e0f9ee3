import type { Role } from '../model/role.ts';

export const ROLES: Record<Role, { title: string; may: string }> = {
  reader: { title: 'Reader', may: 'Reads events and scores.' },
  forecaster: { title: 'Forecaster', may: 'Also forecasts, writes questions and trades on paper, in their own name.' },
  owner: {
    title: 'Owner',
    may: 'Does everything: spends money, changes settings, and reaches the server’s files and commands.',
  },
};

export const NOT_SERVED =
  'This workspace has not been served yet. Run "reckoner serve --port N". The link is its address with this token in place of yours.';
