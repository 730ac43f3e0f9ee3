import { once } from 'node:events';
import { Argument } from '@commander-js/extra-typings';
import { TOKEN_VARIABLE } from '../../shared/contract/agent-api.ts';
import { type Agent, agentSwitch } from '../../shared/contract/agents.ts';
import { UserError } from '../../shared/model/errors.ts';
import { formatCount, NO_VALUE } from '../../shared/model/format.ts';
import { authenticate } from '../api/agents/gate.ts';
import { runInline } from '../api/features.ts';
import { Command, type CommandContext, numeric } from './command.ts';
import { lines, listing, paragraphs, printJson, warn } from './output.ts';

const agentsInWords = listing<Agent>('There are no agents yet. Add one with "reckoner agents add NAME".', [
  { header: 'Agent', value: ({ name }) => name },
  { header: 'Token', value: ({ issuedAt, revokedAt }) => (revokedAt ? `revoked ${revokedAt}` : `issued ${issuedAt}`) },
  { header: 'Submissions', right: true, value: ({ submissions }) => formatCount(submissions) },
  { header: 'Last', value: ({ lastSubmittedAt }) => lastSubmittedAt ?? NO_VALUE },
]);

export function addAgents(program: Command): void {
  const agents = program.subcommand('agents', 'let outside agents forecast events and answer challenges');
  agents
    .subcommand('list', 'list the agents, and where they are served', { isDefault: true })
    .runCreating(async ({ client, show }) => {
      const [agents, access] = await Promise.all([client.agents.list(), client.agents.access()]);
      const served = lines(access.addresses.map((address) => `Served at ${address}`));
      const idle = 'Nothing is serving agents over HTTP now. Run "reckoner serve --port N".';
      show({ agents, access }, () => paragraphs(agentsInWords(agents), access.problem ?? (served || idle)));
    });
  for (const [verb, description] of [
    ['add', 'add an agent and print its token, once'],
    ['reissue', 'give an agent a new token in place of its old one'],
  ] as const) {
    agents.subcommand(`${verb} <name>`, description).runCreating(async ({ client, show }, name) => {
      // The token alone goes to stdout, so that a shell can capture it.
      const issued = await client.agents[verb]({ name });
      show(issued, ({ token }) => token);
      warn(`This is the token of "${issued.name}". It will not be shown again.`);
    });
  }
  agents
    .subcommand('revoke <name>', "stop an agent's token from working; its record stays")
    .runCreating(async ({ client, show }, name) => {
      await client.agents.revoke({ name });
      show({ revoked: name }, () => `The token of "${name}" no longer works.`);
    });
  agents
    .subcommand('listen', 'switch the fixed port for agents on or off')
    .addArgument(new Argument('<state>').choices(['on', 'off']))
    .option('--port <n>', 'the port on 127.0.0.1', numeric(agentSwitch.shape.port))
    .runCreating(async ({ client, show }, state, { port }) =>
      show(await client.agents.setAccess({ on: state === 'on', port }), (set) =>
        set.on ? `The window, "serve" and "watch" will serve agents on port ${set.port}.` : 'The fixed port is off.',
      ),
    );
  agents
    .subcommand('openapi', 'print the OpenAPI document of the agent API')
    .action(async () => printJson(await (await import('../api/agents/openapi.ts')).openApiDocument()));
}

async function serveMcp({ deps }: CommandContext): Promise<void> {
  const token = deps.env[TOKEN_VARIABLE]?.trim();
  if (!token) throw new UserError(`Set ${TOKEN_VARIABLE} to the token that "reckoner agents add" printed.`);
  const { name } = authenticate(deps, token);
  // Loaded here, so that no other command waits for the SDK.
  const { mcpServer } = await import('../api/agents/mcp.ts');
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
  await mcpServer(deps, token, runInline).connect(new StdioServerTransport());
  warn(`Reckoner is serving MCP as the agent "${name}".`);
  // The input has ended and every call has been answered, even one that had to wait for the write lock.
  await once(process, 'beforeExit');
}

export function addMcp(program: Command): void {
  program
    .subcommand('mcp', `serve the agent API as MCP tools on stdio, as the agent whose token is in ${TOKEN_VARIABLE}`)
    .run(serveMcp);
}
