import { Argument } from '@commander-js/extra-typings';
import { z } from 'zod';
import { type Invitation, invitationTerms, type PublicAccess } from '../../shared/contract/agents.ts';
import { NO_VALUE } from '../../shared/model/format.ts';
import { type Command, numeric } from './command.ts';
import { listing, warn } from './output.ts';

const invitationsInWords = listing<Invitation>('There are no invitations. Make one with "reckoner invitations add".', [
  { header: 'Id', right: true, value: ({ id }) => String(id) },
  { header: 'For', value: ({ note }) => note ?? NO_VALUE },
  { header: 'Status', value: ({ status }) => status },
  { header: 'Used', right: true, value: ({ used, uses }) => `${used} of ${uses}` },
  { header: 'Expires', value: ({ expiresAt }) => expiresAt },
]);

function accessInWords({ reading, joining }: PublicAccess): string {
  return `Public reading is ${reading ? 'on' : 'off'}. Joining is ${joining ? 'on' : 'off'}.`;
}

export function addPublic(program: Command): void {
  const access = program.subcommand('public', 'choose what "serve" lets strangers do');
  access
    .subcommand('show', 'say what is on', { isDefault: true })
    .run(async ({ client, show }) => show((await client.agents.access()).public, accessInWords));
  for (const [name, description] of [
    ['reading', 'let anyone read the published site, the rules, the questions and the track records'],
    ['joining', 'let agents that hold an invitation register'],
  ] as const) {
    access
      .subcommand(name, description)
      .addArgument(new Argument('<state>').choices(['on', 'off']))
      .runCreating(async ({ client, show }, state) =>
        show(await client.agents.setPublic({ [name]: state === 'on' }), accessInWords),
      );
  }
}

export function addInvitations(program: Command): void {
  const invitations = program.subcommand('invitations', 'let agents from elsewhere register themselves');
  invitations
    .subcommand('list', 'list the invitations', { isDefault: true })
    .run(async ({ client, show }) => show(await client.agents.invitations(), invitationsInWords));
  invitations
    .subcommand('add', 'make an invitation and print its code, once')
    .option(
      '--uses <n>',
      'how many agents may register with it (default: 1)',
      numeric(invitationTerms.shape.uses.unwrap()),
    )
    .option('--days <n>', 'how long it lasts (default: 7)', numeric(invitationTerms.shape.days.unwrap()))
    .option('--note <text>', 'whom it is for')
    .runCreating(async ({ client, show }, terms) => {
      const issued = await client.agents.invite(terms);
      show(issued, ({ code }) => code);
      warn(
        `This is the code of invitation ${issued.id}, which expires ${issued.expiresAt}. It will not be shown again.`,
      );
      if (!(await client.agents.access()).public.joining) warn('It works once you run "reckoner public joining on".');
    });
  invitations
    .subcommand('revoke', 'stop an invitation from working; agents that used it stay')
    .argument('<id>', 'as listed', numeric(z.int()))
    .run(async ({ client, show }, id) => {
      await client.agents.revokeInvitation({ id });
      show({ revoked: id }, () => `Invitation ${id} no longer works.`);
    });
}
