import type { Role } from '../model/role.ts';

export const ROLES: Record<Role, { title: string; may: string }> = {
  reader: { title: 'Reader', may: 'Reads events and scores.' },
  forecaster: { title: 'Forecaster', may: 'Also forecasts, writes questions and trades on paper, in their own name.' },
  owner: {
    title: 'Owner',
    may: 'Does everything: spends money, changes settings, and reaches the server’s files and commands.',
  },
};

export function whereItWorks(link: string | null): string {
  if (link === null)
    return 'This workspace has not been served yet. Run "reckoner serve --port N". The link is its address with this token in place of yours.';
  return new URL(link).hostname === '127.0.0.1'
    ? 'It works only on this machine. For others, run "reckoner serve" with a public address and make a new link.'
    : 'It works while "reckoner serve" runs at this address.';
}
