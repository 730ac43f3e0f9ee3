import { Argument } from 'commander';
import { type Agent, type AgentSwitch, agentSwitch, type IssuedToken } from '../../shared/contract/agents.ts';
import { formatCount, NO_VALUE } from '../../shared/model/format.ts';
import { openApiDocument } from '../api/agents/openapi.ts';
import { type Command, type CommandContext, numeral, parsedBy } from './command.ts';
import { formatTable, printJson, warn } from './output.ts';

function agentsInWords(agents: Agent[]): string {
  if (agents.length === 0) return 'There are no agents yet. Add one with "reckoner agents add NAME".';
  return formatTable(agents, [
    { header: 'Agent', value: ({ name }) => name },
    {
      header: 'Token',
      value: ({ issuedAt, revokedAt }) => (revokedAt ? `revoked ${revokedAt}` : `issued ${issuedAt}`),
    },
    { header: 'Submissions', right: true, value: ({ submissions }) => formatCount(submissions) },
    { header: 'Last', value: ({ lastSubmittedAt }) => lastSubmittedAt ?? NO_VALUE },
  ]);
}

async function list({ client, show }: CommandContext): Promise<void> {
  const [agents, access] = await Promise.all([client.agents.list(), client.agents.access()]);
  const served = access.addresses.map((address) => `Served at ${address}`).join('\n');
  const idle = 'Nothing is serving agents over HTTP now. Run "reckoner serve --port N".';
  show({ agents, access }, () => `${agentsInWords(agents)}\n\n${access.problem ?? (served || idle)}`);
}

/** The token alone goes to stdout, so that a shell can capture it. */
function showToken({ show }: CommandContext, issued: IssuedToken): void {
  show(issued, ({ token }) => token);
  warn(`This is the token of "${issued.name}". It will not be shown again.`);
}

function switchInWords({ on, port }: AgentSwitch): string {
  return on ? `The window, "serve" and "watch" will serve agents on port ${port}.` : 'The fixed port is off.';
}

export function addAgents(program: Command): void {
  const agents = program.command('agents').description('let outside agents forecast events and answer challenges');
  agents
    .command('list', { isDefault: true })
    .description('list the agents, and where they are served')
    .runCreating(list);
  for (const [verb, description] of [
    ['add', 'add an agent and print its token, once'],
    ['reissue', 'give an agent a new token in place of its old one'],
  ] as const) {
    agents
      .command(`${verb} <name>`)
      .description(description)
      .runCreating(async (context, name: string) => showToken(context, await context.client.agents[verb]({ name })));
  }
  agents
    .command('revoke <name>')
    .description("stop an agent's token from working; its record stays")
    .runCreating(async ({ client, show }, name: string) => {
      await client.agents.revoke({ name });
      show({ revoked: name }, () => `The token of "${name}" no longer works.`);
    });
  agents
    .command('listen')
    .description('switch the fixed port for agents on or off')
    .addArgument(new Argument('<state>').choices(['on', 'off']))
    .option('--port <n>', 'the port on 127.0.0.1', parsedBy(numeral.pipe(agentSwitch.shape.port)))
    .runCreating(async ({ client, show }, state: string, { port }: { port?: number }) =>
      show(await client.agents.setAccess({ on: state === 'on', port }), switchInWords),
    );
  agents
    .command('openapi')
    .description('print the OpenAPI document of the agent API')
    .action(async () => printJson(await openApiDocument()));
}
