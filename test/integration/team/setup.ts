import { randomBytes } from 'node:crypto';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/fetch';
import { onTestFinished } from 'vitest';
import { type Procedure, runInline } from '../../../electron/api/features.ts';
import { serveHttp } from '../../../electron/api/http.ts';
import type { Dependencies } from '../../../electron/platform/dependencies.ts';
import type { Host } from '../../../electron/platform/host.ts';
import type { Client } from '../../../shared/contract/index.ts';
import type { Role } from '../../../shared/model/role.ts';
import { contract } from '../../support/contract.ts';

export const nonce = () => randomBytes(16).toString('hex');

export const routes = Object.entries<Record<string, Procedure>>(contract).flatMap(([feature, procedures]) =>
  Object.entries(procedures).map(([key, procedure]) => ({
    feature,
    key,
    name: `${feature}.${key}`,
    ...procedure['~orpc'],
  })),
);

/** Serves a workspace over real HTTP. Everyone calls it as the page does. */
export async function served(workspace: Dependencies | Host) {
  const host = 'ledger' in workspace ? { current: () => workspace, runTask: runInline } : workspace;
  const server = await serveHttp(host, 0);
  onTestFinished(() => server.close());
  const clientFor = (token?: string): Client =>
    createORPCClient(
      new RPCLink({ url: `${server.workbenchUrl}rpc`, headers: token ? { authorization: `Bearer ${token}` } : {} }),
    );
  const owner = clientFor(server.token);
  async function join(name: string, role: Role = 'forecaster') {
    const { token, link } = await owner.team.add({ name, role, continueRecord: true });
    return { token, link, client: clientFor(token) };
  }
  return { server, owner, clientFor, join };
}

/** It types "Me" for a name, whoever calls. */
export async function forecast(client: Client, event: string, probability: number, more = {}) {
  const { version, markets } = await client.events.get({ event });
  const probabilities = [{ market: markets[0]!.id, probability }];
  return client.events.forecast({ event, version, name: 'Me', nonce: nonce(), probabilities, ...more });
}
