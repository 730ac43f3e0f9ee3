import { once } from 'node:events';
import { TOKEN_VARIABLE } from '../../shared/contract/agent-api.ts';
import { UserError } from '../../shared/model/errors.ts';
import { authenticate } from '../api/agents/gate.ts';
import { runInline } from '../api/features.ts';
import { type Command, type CommandContext } from './command.ts';
import { warn } from './output.ts';

async function serve({ deps }: CommandContext): Promise<void> {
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
    .command('mcp')
    .description(`serve the agent API as MCP tools on stdio, as the agent whose token is in ${TOKEN_VARIABLE}`)
    .run(serve);
}
