import { ORPCError } from '@orpc/server';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf } from '../../shared/errors.ts';
import { warn } from './output.ts';

const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  import: async () => (await import('./import.ts')).addImport,
  download: async () => (await import('./download.ts')).addDownload,
  'forecast-sets': async () => (await import('./forecast-set.ts')).addForecastSet,
  backup: async () => (await import('./backup.ts')).addBackup,
  forecasters: async () => (await import('./forecasters.ts')).addForecasters,
  forecast: async () => (await import('./forecast.ts')).addForecast,
  runs: async () => (await import('./runs.ts')).addRuns,
  score: async () => (await import('./score.ts')).addScore,
  analyse: async () => (await import('./analyse.ts')).addAnalyse,
  study: async () => (await import('./study.ts')).addStudy,
  compare: async () => (await import('./compare.ts')).addCompare,
  derive: async () => (await import('./derive.ts')).addDerive,
  markets: async () => (await import('./markets.ts')).addMarkets,
  sync: async () => (await import('./sync.ts')).addSync,
  sources: async () => (await import('./research.ts')).addResearch,
  arenas: async () => (await import('./arenas.ts')).addArenas,
  watch: async () => (await import('./watch.ts')).addWatch,
  challenges: async () => (await import('./challenges.ts')).addChallenges,
  agents: async () => (await import('./agents.ts')).addAgents,
  claims: async () => (await import('./claims.ts')).addClaims,
  report: async () => (await import('./report.ts')).addReport,
  checkpoint: async () => (await import('./checkpoint.ts')).addCheckpoint,
  export: async () => (await import('./export.ts')).addExport,
  verify: async () => (await import('./verify.ts')).addVerify,
  serve: async () => (await import('./serve.ts')).addServe,
  mcp: async () => (await import('./mcp.ts')).addMcp,
  demo: async () => (await import('./demo.ts')).addDemo,
};

const BAD_USAGE = 2;

const program = new Command('reckoner')
  .description(manifest.description)
  .version(manifest.version)
  .option('--workspace <dir>', "the workspace's folder (default: RECKONER_WORKSPACE, else the app's own)")
  .option('--json', 'print the result as JSON')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

// A command that comes first is the only one loaded. Help, and the suggestions for a mistyped name, need them all.
const named = Object.entries(COMMANDS).find(([name]) => name === process.argv[2]);
for (const load of named ? [named[1]] : Object.values(COMMANDS)) (await load())(program);

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_USAGE;
  } else {
    const isFault = error instanceof ORPCError && error.code === 'INTERNAL_SERVER_ERROR';
    warn(isFault && error.cause instanceof Error ? String(error.cause.stack) : `error: ${messageOf(error)}`);
    process.exitCode = error instanceof ORPCError && error.code === 'BAD_REQUEST' ? BAD_USAGE : 1;
  }
}
