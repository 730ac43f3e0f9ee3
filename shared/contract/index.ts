import type { ContractRouterClient } from '@orpc/contract';

/** The one API behind the window, the browser and the command line. A process builds only the schemas that it uses. */
export const CONTRACTS = {
  markets: async () => (await import('./markets.ts')).markets,
  services: async () => (await import('./services.ts')).services,
  workspace: async () => (await import('./workspace.ts')).workspace,
  diagnostics: async () => (await import('./workspace.ts')).diagnostics,
  events: async () => (await import('./events.ts')).events,
  questions: async () => (await import('./questions.ts')).questions,
  links: async () => (await import('./links.ts')).links,
  datasets: async () => (await import('./datasets.ts')).datasets,
  backup: async () => (await import('./workspace.ts')).backup,
  forecastSets: async () => (await import('./forecast-sets.ts')).forecastSets,
  scores: async () => (await import('./scores.ts')).scores,
  analysis: async () => (await import('./analysis.ts')).analysis,
  compare: async () => (await import('./compare.ts')).compare,
  derived: async () => (await import('./derived.ts')).derived,
  imports: async () => (await import('./imports.ts')).imports,
  pastImports: async () => (await import('./past-imports.ts')).pastImports,
  archive: async () => (await import('./archive.ts')).archive,
  forecasters: async () => (await import('./forecasters.ts')).forecasters,
  localModels: async () => (await import('./local-models.ts')).localModels,
  prompts: async () => (await import('./prompts.ts')).prompts,
  research: async () => (await import('./research.ts')).research,
  runs: async () => (await import('./runs.ts')).runs,
  traces: async () => (await import('./traces.ts')).traces,
  studies: async () => (await import('./studies.ts')).studies,
  experiments: async () => (await import('./experiments.ts')).experiments,
  arenas: async () => (await import('./arenas.ts')).arenas,
  challenges: async () => (await import('./challenges.ts')).challenges,
  claims: async () => (await import('./claims.ts')).claims,
  bundles: async () => (await import('./bundles.ts')).bundles,
  agents: async () => (await import('./agents.ts')).agents,
  team: async () => (await import('./team.ts')).team,
  checkpoints: async () => (await import('./checkpoints.ts')).checkpoints,
  reports: async () => (await import('./checkpoints.ts')).reports,
  site: async () => (await import('./site.ts')).site,
  tables: async () => (await import('./tables.ts')).tables,
  doctor: async () => (await import('./doctor.ts')).doctor,
  today: async () => (await import('./today.ts')).today,
};

export type Feature = keyof typeof CONTRACTS;
export type Contract = { [Name in Feature]: Awaited<ReturnType<(typeof CONTRACTS)[Name]>> };
export type Client = ContractRouterClient<Contract>;
