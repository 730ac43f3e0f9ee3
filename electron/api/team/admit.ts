import type { IncomingMessage, ServerResponse } from 'node:http';
import { ORPCError } from '@orpc/server';
import type { Teammate } from '../../../shared/model/role.ts';
import { ledgerFor } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Host } from '../../platform/host.ts';
import { carries, reply, tokenOf, type Visit } from '../../platform/net/server.ts';
import { findTeammate } from './members.ts';

const NO_ENTRY =
  'The token is wrong or has been revoked. Ask the owner for a new link. If you are the owner, open the address that "reckoner serve" printed.';

const CHECK_MS = 200;

function served(host: Host): Dependencies {
  return host.own?.() ?? host.current();
}

/** It stays on the owner's own workspace, opens no other, and checks the token anew at each use and each write. */
function hostFor(host: Host, token: string, admitted: Teammate): Host {
  function current(): Dependencies {
    const deps = served(host);
    const check = (): void => {
      if (findTeammate(deps.ledger.db, token)?.role !== admitted.role)
        throw new ORPCError('UNAUTHORIZED', { message: NO_ENTRY });
    };
    check();
    return { ...deps, ledger: ledgerFor(deps.ledger, admitted, check) };
  }
  return { teammate: admitted, current, runTask: host.runTask, log: host.log };
}

/** Ends an upload, a stream or long work whose token has stopped working. */
function cutOnRevocation(host: Host, response: ServerResponse): void {
  const timer = setInterval(() => {
    try {
      host.current();
    } catch {
      response.destroy();
    }
  }, CHECK_MS);
  response.once('close', () => clearInterval(timer));
}

/** The page's client reads an error only under `json`. */
export function refuseCall(response: ServerResponse, status: number, code: string, message: string): void {
  const refusal = { defined: false, code, status, message };
  reply(response, status, { ...refusal, json: refusal });
}

/** The host that a request to the workbench may use. Any token but the owner's or a teammate's is refused, with null. */
export function admit(
  host: Host,
  ownersToken: string,
  request: IncomingMessage,
  response: ServerResponse,
  visit: Visit,
): Host | null {
  if (carries(request, ownersToken)) return host;
  const token = tokenOf(request);
  const teammate = findTeammate(served(host).ledger.db, token);
  if (!teammate) {
    if (!visit.turnsAway()) refuseCall(response, 401, 'UNAUTHORIZED', NO_ENTRY);
    return null;
  }
  const theirs = hostFor(host, token, teammate);
  cutOnRevocation(theirs, response);
  return theirs;
}
