import { getEventIteratorSchemaDetails } from '@orpc/contract';
import { type AnyProcedure, createRouterClient, os, type Router } from '@orpc/server';
import type { Client, contract } from '../../shared/contract/index.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Host } from '../platform/host.ts';
import type { Call } from '../platform/routes.ts';
import { checkResult, findRoute, PROCEDURES, type Procedure } from './features.ts';
import { inFlight } from './in-flight.ts';
import { streamProgress, toApiError } from './procedure.ts';

function mapValues<From, To>(record: Record<string, From>, map: (value: From, key: string) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));
}

async function perform(name: string, call: Call<unknown>): Promise<unknown> {
  const { host, deps, input, report, signal } = call;
  const route = await findRoute(name);
  // Its result is checked where it is made, so that a large one costs this thread nothing more.
  if ('load' in route) return host.runTask(deps, name, input, { report, signal, isScoring: route.isScoring });
  if (!('steps' in route)) return checkResult(name, await route(call));
  const runners = mapValues(
    route.steps,
    ({ isScoring }, step) =>
      (given: unknown, on: Dependencies = deps) =>
        host.runTask(on, `${name}.${step}`, given, { report, signal, isScoring }),
  );
  return checkResult(name, await route.run(call, runners as never));
}

const base = os
  .$config({ initialInputValidationIndex: 1 })
  .$context<{ host: Host }>()
  .use(async ({ next }) => {
    try {
      return await next();
    } catch (error) {
      throw toApiError(error);
    }
  });

function procedureFor(name: string, { '~orpc': { inputSchema, outputSchema } }: Procedure): AnyProcedure {
  return (inputSchema ? base.input(inputSchema) : base).handler(({ context: { host }, input, signal }) => {
    const deps = host.current();
    const work = (report: Call<unknown>['report']): Promise<unknown> =>
      inFlight(deps, () => perform(name, { deps, input, host, signal, report }));
    return getEventIteratorSchemaDetails(outputSchema) ? streamProgress(work) : work(() => {});
  });
}

/** The contract joined to the features' routes. */
export const router = mapValues(PROCEDURES, (procedures, feature) =>
  mapValues(procedures, (procedure, key) => procedureFor(`${feature}.${key}`, procedure)),
) as unknown as Router<typeof contract, { host: Host }>;

/** Calls the API in this process, with the same checks as over a port. */
export function localClient(host: Host): Client {
  return createRouterClient(router, { context: { host } }) as Client;
}
