import type { Ledger } from '../../ledger/ledger.ts';
import { teammateNamed } from '../../ledger/teammates.ts';
import type { Routes } from '../../platform/routes.ts';
import { reissueToken, revokeToken, updateHolder } from '../tokens.ts';
import { addTeammate, listMembers, withLink } from './members.ts';

function spelt({ db }: Ledger, name: string): string {
  return teammateNamed(db, name) ?? name;
}

export const team: Routes<'team'> = {
  list: ({ deps }) => listMembers(deps.ledger.db),
  add: async ({ deps: { ledger }, input }) => withLink(ledger.db, await addTeammate(ledger, input)),
  setRole: ({ deps: { ledger }, input }) =>
    updateHolder(ledger, 'teammate', spelt(ledger, input.name), 'role = ?', input.role),
  reissue: async ({ deps: { ledger }, input }) =>
    withLink(ledger.db, await reissueToken(ledger, 'teammate', spelt(ledger, input.name))),
  revoke: ({ deps: { ledger }, input }) => revokeToken(ledger, 'teammate', spelt(ledger, input.name)),
};
