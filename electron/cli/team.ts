import { Argument, Option } from '@commander-js/extra-typings';
import type { IssuedLink, Member } from '../../shared/contract/team.ts';
import { role } from '../../shared/model/role.ts';
import { ROLES, whereItWorks } from '../../shared/presentation/role-words.ts';
import type { Command, CommandContext } from './command.ts';
import { listing, warn } from './output.ts';

const teamInWords = listing<Member>('There are no teammates yet. Add one with "reckoner team add NAME --role ROLE".', [
  { header: 'Teammate', value: ({ name }) => name },
  { header: 'Role', value: (member) => member.role },
  { header: 'Token', value: ({ issuedAt, revokedAt }) => (revokedAt ? `revoked ${revokedAt}` : `issued ${issuedAt}`) },
]);

function showIssued({ show }: CommandContext, issued: IssuedLink): void {
  show(issued, ({ link, token }) => link ?? token);
  warn(`Send this to "${issued.name}" alone. It will not be shown again.`);
  warn(whereItWorks(issued.link));
}

export function addTeam(program: Command): void {
  const team = program.subcommand('team', 'let named people read or forecast in a served workspace');
  team
    .subcommand('list', 'list the teammates', { isDefault: true })
    .runCreating(async ({ client, show }) => show(await client.team.list(), teamInWords));
  team
    .subcommand('add <name>', 'add a teammate and print their link, once')
    .addOption(new Option('--role <role>', 'what they may do').choices(role.options).makeOptionMandatory())
    .option('--continue-record', 'they are the person who has forecast here under this name')
    .runCreating(async (context, name, options) =>
      showIssued(
        context,
        await context.client.team.add({ name, role: options.role, continueRecord: options.continueRecord }),
      ),
    );
  team
    .subcommand('role <name>', 'change what a teammate may do')
    .addArgument(new Argument('<role>').choices(role.options))
    .runCreating(async ({ client, show }, name, given) => {
      await client.team.setRole({ name, role: given });
      show({ name, role: given }, () => `"${name}" now has the role ${given}. ${ROLES[given].may}`);
    });
  team
    .subcommand('reissue <name>', 'give a teammate a new link in place of their old one')
    .runCreating(async (context, name) => showIssued(context, await context.client.team.reissue({ name })));
  team
    .subcommand('revoke <name>', "stop a teammate's link from working; their record stays")
    .runCreating(async ({ client, show }, name) => {
      await client.team.revoke({ name });
      show({ revoked: name }, () => `The link of "${name}" no longer works.`);
    });
}
