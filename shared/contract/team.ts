import { z } from 'zod';
import { instant } from '../model/common.ts';
import { role, teammate } from '../model/role.ts';
import { issuedToken, named } from './agents.ts';
import { safe } from './route.ts';

const member = teammate.extend({
  issuedAt: instant.describe('When their latest token was made'),
  revokedAt: instant.nullable(),
});
export type Member = z.infer<typeof member>;

const issuedLink = issuedToken.extend({
  link: z.string().nullable().describe('At the address where `serve` last ran. Null if it never has'),
});
export type IssuedLink = z.infer<typeof issuedLink>;

const newMember = named.extend({
  role,
  continueRecord: z.boolean().optional().describe('They are the person who has forecast here under this name'),
});
export type NewMember = z.infer<typeof newMember>;

export const team = {
  list: safe.output(z.array(member)),
  add: safe.input(newMember).output(issuedLink),
  setRole: safe.input(named.extend({ role })),
  /** A new token for the same person and record. Any earlier one stops working. */
  reissue: safe.input(named).output(issuedLink),
  revoke: safe.input(named),
};
