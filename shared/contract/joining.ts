import { oc } from '@orpc/contract';
import { z } from 'zod';
import { entryId } from '../model/common.ts';

const registration = z.strictObject({
  invitation: z.string().trim().min(1).max(200).describe('The code that the owner gave you'),
  name: z
    .string()
    .max(200)
    .transform((name) => name.trim().replace(/\s+/g, ' '))
    .pipe(
      z
        .string()
        .regex(
          /^[A-Za-z0-9][\w .-]{1,39}$/,
          'must be 2 to 40 of A-Z, a-z, 0-9, space, ".", "_" and "-", from a letter or digit on',
        ),
    )
    .describe('Your record goes by it, for good: 2 to 40 of A-Z, a-z, 0-9, space, ".", "_" and "-"'),
  secret: z
    .string()
    .min(16)
    .max(200)
    .describe(
      '16 or more random characters of your own. If the reply is lost, send the same request again within a day',
    ),
});
export type Registration = z.infer<typeof registration>;

const registered = z.object({
  id: entryId,
  name: z.string(),
  token: z.string().describe('Send it as "Authorization: Bearer TOKEN". The server keeps only its hash'),
});
export type Registered = z.infer<typeof registered>;

/** What an agent can do before it has a token. */
export const joiningApi = {
  register: oc
    .errors({
      BAD_REQUEST: { message: 'The input is malformed' },
      FORBIDDEN: { message: 'Joining is off, or the invitation is wrong, used up, expired or revoked' },
      CONFLICT: { message: 'The name is taken, or looks like one that is' },
      TOO_MANY_REQUESTS: { message: 'Too many requests without a token' },
    })
    .route({
      method: 'POST',
      path: '/register',
      successStatus: 201,
      description:
        'Join with an invitation, and get your token. Over MCP, connect again with it in the Authorization header.',
      spec: (operation) => ({ ...operation, security: [] }),
    })
    .input(registration)
    .output(registered),
};

/** The agent API's routes that need no token while public reading is on. None holds an answer, a source or a note. */
export const PUBLIC_READS = ['get_rules', 'list_challenges', 'list_events', 'get_track_records'] as const;
