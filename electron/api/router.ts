import { setImmediate } from 'node:timers/promises';
import { getEventIteratorSchemaDetails } from '@orpc/contract';
import { type AnyProcedure, createRouterClient, lazy, os, type Router } from '@orpc/server';
import { type Client, CONTRACTS, type Contract } from '../../shared/contract/index.ts';
import type { Host } from '../platform/host.ts';
import { resolveTyped } from '../platform/paths.ts';
import type { Call, Heavy } from '../platform/routes.ts';
import { disclose } from './disclosure.ts';
import { checkResult, findRoute, type Procedure, proceduresOf } from './features.ts';
import { inFlight } from './in-flight.ts';
import { streamProgress, toApiError } from './procedure.ts';
import { errorFor, requireRole } from './team/roles.ts';

function mapValues<From, To>(record: Record<string, From>, map: (value: From, key: string) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

let lastTurn: Promise<void> = Promise.resolve();

/** A screen sends its queries together. Answered in one turn of the event loop, they would add up to a stall. */
function ownTurn(): Promise<void> {
  return (lastTurn = lastTurn.then(() => setImmediate()));
}

async function perform(name: string, procedure: Procedure['~orpc'], call: Call<unknown>): Promise<unknown> {
  const { host, deps, input, report, signal } = call;
  const route = await findRoute(name);
  const start = (task: string, { isScoring }: Heavy<never, unknown>, given: unknown, on = deps): Promise<unknown> =>
    host.runTask(on, task, given, { report, signal, isScoring });
  // Its result is checked where it is made, so that a large one costs this thread nothing more.
  if ('load' in route) return disclose(call, procedure.meta, await start(name, route, input));
  const runners = mapValues('steps' in route ? route.steps : {}, (step, key) =>
    start.bind(null, `${name}.${key}`, step),
  );
  await ownTurn();
  signal?.throwIfAborted();
  const reply = await ('steps' in route ? route.run(call, runners as never) : route(call));
  return checkResult(procedure, await disclose(call, procedure.meta, reply));
}

function failure(host: Host, name: string, signal: AbortSignal | undefined, thrown: unknown): never {
  const error = toApiError(thrown);
  if (!signal?.aborted) host.log?.failed(`route ${name}`, error);
  throw errorFor(host, error);
}

const base = os
  .$config({ initialInputValidationIndex: 1 })
  .$context<{ host: Host }>()
  .use(async ({ context, path, signal, next }) =>
    Promise.resolve(next()).catch((error: unknown) => failure(context.host, path.join('.'), signal, error)),
  );

/** The contract calls a file `path`, and a folder `directory` or `inside`. */
function withFullPaths(input: unknown): unknown {
  const isPath = (key: string): boolean => ['path', 'directory', 'inside'].includes(key);
  if (typeof input !== 'object' || input === null || !Object.keys(input).some(isPath)) return input;
  return mapValues({ ...input }, (value, key) =>
    isPath(key) && typeof value === 'string' ? resolveTyped(value) : value,
  );
}

function procedureFor(name: string, { '~orpc': procedure }: Procedure): AnyProcedure {
  const { inputSchema, outputSchema } = procedure;
  const guarded = base.use(({ context, next }) => {
    requireRole(context.host, procedure.meta);
    return next();
  });
  return (inputSchema ? guarded.input(inputSchema) : guarded).handler(({ context: { host }, input, signal }) => {
    const deps = host.current();
    const work = (report: Call<unknown>['report']): Promise<unknown> =>
      inFlight(deps, () => perform(name, procedure, { deps, input: withFullPaths(input), host, signal, report }));
    if (!getEventIteratorSchemaDetails(outputSchema)?.returns) return work(() => {});
    // It can fail long after the route has answered.
    return streamProgress((report) => work(report).catch((error: unknown) => failure(host, name, signal, error)));
  });
}

/** The contract joined to the features' routes. */
export const router = mapValues(CONTRACTS, (_, feature) =>
  lazy(async () => ({
    default: mapValues(await proceduresOf(feature), (procedure, key) => procedureFor(`${feature}.${key}`, procedure)),
  })),
) as unknown as Router<Contract, { host: Host }>;

/** Calls the API in this process, with the same checks as over a port. */
export function localClient(host: Host): Client {
  return createRouterClient(router, { context: { host } }) as Client;
}
