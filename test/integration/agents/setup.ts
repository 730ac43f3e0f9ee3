import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { onTestFinished } from 'vitest';
import { mcpServer } from '../../../electron/api/agents/mcp.ts';
import { serveHttp } from '../../../electron/api/http.ts';
import { runInline } from '../../../electron/api/features.ts';
import type { Dependencies } from '../../../electron/platform/dependencies.ts';
import { publishChallenge } from '../../../electron/questions/challenges/publish.ts';
import type { ChallengeDraft } from '../../../shared/contract/challenges.ts';
import { HOUR, toInstant } from '../../../shared/model/time.ts';
import { MAIN } from '../../support/cli.ts';
import { startVenueServer } from '../../support/venue-server.ts';
import { manualClock, testWorkspace } from '../../support/workspace.ts';

export function httpAgent(base: string, token: string, fetch = globalThis.fetch) {
  async function send(path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(base + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: (await response.json()) as any };
  }
  return {
    token,
    send,
    get: async (path: string) => (await send(path)).body,
    submit: (challenge: string, answer: object, more: object = {}) =>
      send('/submissions', { challenge, answer, ...more }),
  };
}

async function mcpClient(transport: Transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name: string, input: object = {}) => client.callTool({ name, arguments: { ...input } }) as Promise<any>;
  return { client, call, use: async (name: string, input?: object) => (await call(name, input)).structuredContent };
}

/** The real `reckoner mcp`, in a process of its own and so on the real clock, behind the SDK's own client. */
export function mcpAgent(directory: string, token: string) {
  const args = [MAIN, 'mcp', '--workspace', directory];
  const env = { RECKONER_HOME: directory, RECKONER_AGENT_TOKEN: token };
  return mcpClient(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
}

export function remoteMcp(agentUrl: string, token?: string, fetch?: typeof globalThis.fetch) {
  const requestInit = token ? { headers: { authorization: `Bearer ${token}` } } : {};
  return mcpClient(new StreamableHTTPClientTransport(new URL(`${agentUrl}/mcp`), { requestInit, fetch }));
}

/** A served workspace on a simulated clock. It starts in the future, so the real clock of an MCP process never leads. */
export async function agentBench(env: Record<string, string> = {}, clock = manualClock('2090-03-01T12:00:00Z')) {
  const workspace = testWorkspace({ clock, env });
  const { deps, client } = workspace;
  const server = await serveHttp({ current: () => deps, runTask: runInline }, 0);
  onTestFinished(() => server.close());
  return {
    ...workspace,
    clock,
    server,
    agent: async (name: string) => httpAgent(server.agentUrl, (await client.agents.add({ name })).token),
    /** A yes/no challenge that closes in an hour, unless told otherwise. */
    publish: (draft: Partial<ChallengeDraft> = {}) =>
      publishChallenge(deps, {
        title: 'Will the bridge open?',
        deadline: toInstant(clock.now() + HOUR),
        settlesAt: toInstant(clock.now() + 2 * HOUR),
        rule: { shape: 'binary' },
        source: { kind: 'manual', name: 'The harbour office' },
        ...draft,
      }),
  };
}

export async function withTrackedEvent() {
  const clock = manualClock('2090-03-01T12:00:00Z');
  const venues = await startVenueServer({ now: clock.now });
  onTestFinished(venues.close);
  const bench = await agentBench(venues.env, clock);
  const event = venues.addEvent('kalshi', { close: toInstant(clock.now() + 48 * HOUR), exclusive: true });
  await bench.client.markets.track({ link: event.link });
  return { ...bench, venues, event, path: `/events/${encodeURIComponent(event.key)}` };
}

/** The SDK's own client, on the bench's clock. */
export async function mcpInProcess(deps: Dependencies, token: string) {
  const client = new Client({ name: 'test', version: '1' });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([mcpServer(deps, token, runInline).connect(far), client.connect(near)]);
  onTestFinished(() => client.close());
  return async (name: string, input: object = {}) => {
    const { isError, content, structuredContent } = (await client.callTool({ name, arguments: { ...input } })) as any;
    if (isError) throw new Error(content[0].text);
    return structuredContent;
  };
}
