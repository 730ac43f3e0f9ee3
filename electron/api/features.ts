import { type AnySchema, getEventIteratorSchemaDetails } from '@orpc/contract';
import type { z } from 'zod';
import { CONTRACTS, type Feature } from '../../shared/contract/index.ts';
import type { ReportProgress } from '../../shared/contract/progress.ts';
import type { Access } from '../../shared/contract/route.ts';
import { required } from '../../shared/model/errors.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Disclosed, Heavy, Route, Routes } from '../platform/routes.ts';

/** A process loads only the features that it uses, which a short command would otherwise spend most of its time on. */
const FEATURES: { [Name in Feature]: () => Promise<Routes<Name>> } = {
  workspace: async () => (await import('./workspace.ts')).workspace,
  diagnostics: async () => (await import('./workspace.ts')).diagnostics,
  agents: async () => (await import('./agents/routes.ts')).agents,
  team: async () => (await import('./team/routes.ts')).team,
  backup: async () => (await import('./workspace.ts')).backup,
  services: async () => (await import('./workspace.ts')).services,
  archive: async () => (await import('../archive/routes.ts')).archive,
  scores: async () => (await import('../scoring/routes.ts')).scores,
  derived: async () => (await import('../scoring/routes.ts')).derived,
  analysis: async () => (await import('../scoring/analyses/routes.ts')).analysis,
  compare: async () => (await import('../scoring/analyses/routes.ts')).compare,
  events: async () => (await import('../questions/events/routes.ts')).events,
  questions: async () => (await import('../questions/own/routes.ts')).questions,
  markets: async () => (await import('../questions/venues/routes.ts')).markets,
  links: async () => (await import('../questions/links/routes.ts')).links,
  imports: async () => (await import('../questions/imports/routes.ts')).imports,
  pastImports: async () => (await import('../questions/imports/routes.ts')).pastImports,
  datasets: async () => (await import('../questions/imports/routes.ts')).datasets,
  forecastSets: async () => (await import('../questions/imports/routes.ts')).forecastSets,
  challenges: async () => ({
    ...(await import('../questions/challenges/routes.ts')).challenges,
    ...(await import('../forecasting/runs/routes.ts')).challenges,
  }),
  bundles: async () => (await import('../sharing/bundles/routes.ts')).bundles,
  checkpoints: async () => (await import('../sharing/checkpoints/routes.ts')).checkpoints,
  reports: async () => (await import('../sharing/report/routes.ts')).reports,
  site: async () => (await import('../sharing/site/routes.ts')).site,
  tables: async () => (await import('../sharing/tables/routes.ts')).tables,
  forecasters: async () => (await import('../forecasting/routes.ts')).forecasters,
  localModels: async () => (await import('../forecasting/routes.ts')).localModels,
  prompts: async () => (await import('../forecasting/routes.ts')).prompts,
  research: async () => (await import('../forecasting/research/routes.ts')).research,
  runs: async () => (await import('../forecasting/runs/routes.ts')).runs,
  traces: async () => (await import('../forecasting/traces/routes.ts')).traces,
  studies: async () => (await import('../forecasting/experiments/routes.ts')).studies,
  experiments: async () => (await import('../forecasting/experiments/routes.ts')).experiments,
  arenas: async () => (await import('../forecasting/arenas/routes.ts')).arenas,
  claims: async () => (await import('../claims/routes.ts')).claims,
  today: async () => (await import('../today/routes.ts')).today,
  doctor: async () => (await import('../doctor/routes.ts')).doctor,
};

export interface Procedure {
  '~orpc': { inputSchema?: AnySchema; outputSchema?: AnySchema; meta: Access };
}

export function proceduresOf(feature: string): Promise<Record<string, Procedure>> {
  return CONTRACTS[feature as Feature]();
}

export async function findRoute(name: string): Promise<Route<unknown, unknown>> {
  const [feature, key = ''] = name.split('.');
  const routes = (await FEATURES[feature as Feature]()) as Record<string, Route<unknown, unknown>>;
  return required(routes[key], `route ${name}`);
}

async function procedureOf(name: string): Promise<Procedure['~orpc']> {
  const [feature = '', key = ''] = name.split('.');
  return required((await proceduresOf(feature))[key], `route ${name}`)['~orpc'];
}

/** A route's result as its contract has it: checked, and with no field that the contract does not name. */
export function checkResult({ outputSchema }: Procedure['~orpc'], result: unknown): unknown {
  const stream = getEventIteratorSchemaDetails(outputSchema);
  if (stream && !stream.returns) return result;
  // Compiling a check takes longer than it saves on a result of the usual size.
  return ((stream?.returns ?? outputSchema) as z.ZodType | undefined)?.parse(result, { jitless: true });
}

function checkReply(procedure: Procedure['~orpc'], reply: unknown): unknown {
  if (procedure.meta.discloses === 'nothing') return checkResult(procedure, reply);
  const { events, result } = reply as Disclosed<unknown>;
  return { events, result: checkResult(procedure, result) };
}

/** Runs a task in this thread: a worker's, or that of a command, which has nothing else to do. */
export async function runInline(
  deps: Dependencies,
  name: string,
  input: unknown,
  { report = () => {} }: { report?: ReportProgress } = {},
): Promise<unknown> {
  const route = await findRoute(name);
  if ('load' in route) return checkReply(await procedureOf(name), await (await route.load())(deps, input, report));
  const step = 'steps' in route ? route.steps[name.split('.')[2] ?? ''] : undefined;
  const task = await (required(step, `task ${name}`) as Heavy<unknown, unknown>).load();
  return task(deps, input, report);
}
