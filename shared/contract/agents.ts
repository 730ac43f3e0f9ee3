import { z } from 'zod';
import { entryId, instant } from '../model/common.ts';
import { ofArenas } from './challenges.ts';
import { safe } from './route.ts';
import { scorecard } from './scorecard.ts';

const agent = z.object({
  id: entryId.describe('Its forecaster entry'),
  name: z.string(),
  issuedAt: instant.describe('When its latest token was made'),
  revokedAt: instant.nullable(),
  submissions: z.int(),
  lastSubmittedAt: instant.nullable(),
});
export type Agent = z.infer<typeof agent>;

export const issuedToken = z.object({
  name: z.string(),
  token: z.string().describe('Given this once: the workspace keeps only its hash'),
});
export type IssuedToken = z.infer<typeof issuedToken>;

export const agentSwitch = z.object({ on: z.boolean(), port: z.int().min(1024).max(65_535) });
export type AgentSwitch = z.infer<typeof agentSwitch>;

export const publicAccess = z.object({
  reading: z.boolean().describe('Anyone may read the published site, the rules, the questions and the track records'),
  joining: z.boolean().describe('An agent that holds an invitation may register'),
});
export type PublicAccess = z.infer<typeof publicAccess>;

const agentAccess = agentSwitch.extend({
  addresses: z.array(z.string()).describe('Where some process is serving this workspace to agents now'),
  problem: z.string().nullable().describe('Why the chosen port is not among them'),
  remote: z.string().nullable().describe('The one of them that others reach through a proxy or a network'),
  public: publicAccess,
});
export type AgentAccess = z.infer<typeof agentAccess>;

export const invitationTerms = z.object({
  uses: z.int().min(1).max(10_000).default(1).describe('How many agents may register with it'),
  days: z.int().min(1).max(365).default(7),
  note: z.string().trim().max(200).optional().describe('Whom it is for'),
});
export type InvitationTerms = z.infer<typeof invitationTerms>;

const invitation = z.object({
  id: z.int(),
  note: z.string().nullable(),
  uses: z.int(),
  used: z.int(),
  expiresAt: instant,
  status: z.enum(['open', 'used up', 'expired', 'revoked']),
});
export type Invitation = z.infer<typeof invitation>;

const issuedInvitation = invitation.extend({ code: issuedToken.shape.token });
export type IssuedInvitation = z.infer<typeof issuedInvitation>;

export const named = z.object({
  name: z
    .string()
    .trim()
    .min(1)
    .max(80)
    .regex(/^\P{Cc}*$/u, 'must hold no control characters'),
});

/** The owner's side. What agents themselves may call is in agent-api.ts. */
export const agents = {
  list: safe.output(z.array(agent)),
  add: safe.input(named).output(issuedToken),
  /** A new token for the same agent and track record. Any earlier one stops working. */
  reissue: safe.input(named).output(issuedToken),
  revoke: safe.input(named),
  /** What each agent is shown of its own record. */
  scorecards: safe.input(ofArenas.optional()).output(z.array(scorecard)),
  access: safe.output(agentAccess),
  /** Whether the window serves agents, and on which port. */
  setAccess: safe.input(agentSwitch.partial()).output(agentSwitch),
  setPublic: safe.input(publicAccess.partial()).output(publicAccess),
  invitations: safe.output(z.array(invitation)),
  invite: safe.input(invitationTerms).output(issuedInvitation),
  /** Agents that have used it stay. */
  revokeInvitation: safe.input(z.object({ id: z.int() })),
};
