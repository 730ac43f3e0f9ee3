import manifest from '../../package.json' with { type: 'json' };
import { Command } from './command.ts';

type Load = () => Promise<(program: Command) => void>;

/** By the heading that they have in the help. */
const COMMANDS: Record<string, Record<string, Load>> = {
  'Get started': {
    demo: async () => (await import('./demo.ts')).addDemo,
    serve: async () => (await import('./serve.ts')).addServe,
    doctor: async () => (await import('./doctor.ts')).addDoctor,
  },
  'Every day': {
    today: async () => (await import('./today.ts')).addToday,
    alerts: async () => (await import('./today.ts')).addAlerts,
  },
  Events: {
    questions: async () => (await import('./questions.ts')).addQuestions,
    import: async () => (await import('./import.ts')).addImport,
    imports: async () => (await import('./imports.ts')).addImports,
    download: async () => (await import('./import.ts')).addDownload,
    events: async () => (await import('./events.ts')).addEvents,
    markets: async () => (await import('./markets.ts')).addMarkets,
    sync: async () => (await import('./markets.ts')).addSync,
    links: async () => (await import('./links.ts')).addLinks,
    sources: async () => (await import('./sources.ts')).addSources,
    archive: async () => (await import('./archive.ts')).addArchive,
  },
  Forecast: {
    forecasters: async () => (await import('./forecasters.ts')).addForecasters,
    models: async () => (await import('./models.ts')).addModels,
    forecast: async () => (await import('./forecast.ts')).addForecast,
    runs: async () => (await import('./runs.ts')).addRuns,
    traces: async () => (await import('./traces.ts')).addTraces,
    arenas: async () => (await import('./arenas.ts')).addArenas,
    watch: async () => (await import('./watch.ts')).addWatch,
  },
  Challenges: {
    challenges: async () => (await import('./challenges.ts')).addChallenges,
    agents: async () => (await import('./agents.ts')).addAgents,
    invitations: async () => (await import('./invitations.ts')).addInvitations,
    public: async () => (await import('./invitations.ts')).addPublic,
    mcp: async () => (await import('./agents.ts')).addMcp,
  },
  Evaluate: {
    score: async () => (await import('./score.ts')).addScore,
    compare: async () => (await import('./compare.ts')).addCompare,
    analyse: async () => (await import('./analyse.ts')).addAnalyse,
    derive: async () => (await import('./derive.ts')).addDerive,
    experiment: async () => (await import('./experiment.ts')).addExperiment,
    study: async () => (await import('./study.ts')).addStudy,
    claims: async () => (await import('./claims.ts')).addClaims,
  },
  'Keep and share': {
    team: async () => (await import('./team.ts')).addTeam,
    checkpoint: async () => (await import('./checkpoint.ts')).addCheckpoint,
    report: async () => (await import('./report.ts')).addReport,
    publish: async () => (await import('./publish.ts')).addPublish,
    tables: async () => (await import('./tables.ts')).addTables,
    export: async () => (await import('./export.ts')).addExport,
    verify: async () => (await import('./verify.ts')).addVerify,
    'forecast-sets': async () => (await import('./forecast-sets.ts')).addForecastSets,
    backup: async () => (await import('./backup.ts')).addBackup,
    clock: async () => (await import('./clock.ts')).addClock,
  },
};

/** A command that comes first is the only one loaded. Help, and the suggestions for a mistyped name, need them all. */
export async function loadProgram(firstArgument?: string): Promise<Command> {
  const program = new Command('reckoner')
    .description(manifest.description)
    .version(manifest.version)
    .option('--workspace <dir>', "the workspace's folder (default: RECKONER_WORKSPACE, else the app's own)")
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  const all = Object.entries(COMMANDS).flatMap(([heading, group]) =>
    Object.entries(group).map(([name, load]) => ({ heading, name, load })),
  );
  const named = all.filter(({ name }) => name === firstArgument);
  for (const { heading, load } of named.length > 0 ? named : all) (await load())(program.commandsGroup(`${heading}:`));
  return program;
}
