import { ORPCError } from '@orpc/server';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { messageOf } from '../../shared/errors.ts';
import { addAgents } from './agents.ts';
import { addAnalyse } from './analyse.ts';
import { addArenas } from './arenas.ts';
import { addCheckpoint } from './checkpoint.ts';
import { addClaims } from './claims.ts';
import { addCompare } from './compare.ts';
import { addDerive } from './derive.ts';
import { addChallenges } from './challenges.ts';
import { addDemo } from './demo.ts';
import { addBackup } from './backup.ts';
import { addDownload } from './download.ts';
import { addForecastSet } from './forecast-set.ts';
import { addExport } from './export.ts';
import { addImport } from './import.ts';
import { addMarkets } from './markets.ts';
import { addMcp } from './mcp.ts';
import { addForecast } from './forecast.ts';
import { addForecasters } from './forecasters.ts';
import { addReport } from './report.ts';
import { addResearch } from './research.ts';
import { addRuns } from './runs.ts';
import { warn } from './output.ts';
import { addScore } from './score.ts';
import { addServe } from './serve.ts';
import { addStudy } from './study.ts';
import { addSync } from './sync.ts';
import { addVerify } from './verify.ts';
import { addWatch } from './watch.ts';

const COMMANDS = [
  addImport,
  addDownload,
  addForecastSet,
  addBackup,
  addForecasters,
  addForecast,
  addRuns,
  addScore,
  addAnalyse,
  addStudy,
  addCompare,
  addDerive,
  addMarkets,
  addSync,
  addResearch,
  addArenas,
  addWatch,
  addChallenges,
  addAgents,
  addClaims,
  addReport,
  addCheckpoint,
  addExport,
  addVerify,
  addServe,
  addMcp,
  addDemo,
];

const BAD_USAGE = 2;

const program = new Command('reckoner')
  .description(manifest.description)
  .version(manifest.version)
  .option('--workspace <dir>', "the workspace's folder (default: RECKONER_WORKSPACE, else the app's own)")
  .option('--json', 'print the result as JSON')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
for (const add of COMMANDS) add(program);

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
