import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { ensureBuilt } from './bundle.ts';
import { CACHE, capture, IS_CI, installedPath, ROOT, run, say } from './shell.ts';
import { ensureNginx, ensureSystemPackages, TEST_PACKAGES } from './system-packages.ts';
import { runWithWindows } from './window-run.ts';

const PLAYWRIGHT = [installedPath('@playwright/test/cli.js'), 'test'];
const VITEST = [installedPath('vitest/vitest.mjs'), 'run'];
const INSTALL_TESTS = [...VITEST, '--config', 'test/install/vitest.config.ts'];

/** The starts of the paths of the tests that sweep many cases, simulate, kill processes, or run a model or a sandbox. */
const SLOW_UNIT = [
  'test/unit/comparison-maths',
  'test/faults/',
  'test/integration/placebos',
  'test/integration/links/placebos',
  'test/integration/arena/thirty-days',
  'test/integration/bundles/tampering',
  'test/integration/bundles/verdicts',
  'test/integration/bundles/merging',
  'test/integration/bundles/challenges',
  'test/integration/bundles/markers',
  'test/integration/disclosure/markers',
  'test/integration/site/privacy',
  'test/integration/commands/',
  'test/integration/results/experiment',
  'test/integration/forecasting/batches',
  'test/integration/forecasting/local-model',
  'test/integration/interruption',
  'test/integration/manual/commands',
  'test/integration/score-table',
];
/** The packaged app, and the longest walks through the window. */
const SLOW_WINDOW = '(packaged|demo|-day|studies|challenges|security|lost-work|claims|markets)[.]spec';

function runWindowTests(only: string[] = []): number {
  const result = runWithWindows([...PLAYWRIGHT, ...only]);
  if (typeof result === 'number') return result;
  const { output } = capture(process.execPath, [...PLAYWRIGHT, ...only, '--list']);
  say(`${output.replace('Listing tests:', 'Skipped:')}\n${result.missing}, so the window tests above were skipped.`);
  if (!IS_CI) return 0;
  say('Under CI=true a skip is a failure.');
  return 1;
}

/** The installs use the time that other tests spend waiting. Their report is held back, so that the two do not mix. */
async function runInstallTestsBehind(): Promise<number> {
  mkdirSync(CACHE, { recursive: true });
  const report = join(CACHE, 'install-tests.log');
  const file = openSync(report, 'w');
  const child = spawn(process.execPath, INSTALL_TESTS, { cwd: ROOT, stdio: ['ignore', file, file] });
  closeSync(file);
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  await once(child, 'exit');
  process.stdout.write(readFileSync(report));
  return child.exitCode ?? 1;
}

function firstFailure(codes: number[]): number {
  return codes.find((code) => code !== 0) ?? 0;
}

function runUnitTests(only: string[]): number {
  return run(process.execPath, [...VITEST, ...only]);
}

function runQuickTests(): number {
  const others = SLOW_UNIT.flatMap((start) => ['--exclude', start.endsWith('/') ? `${start}**` : `${start}*`]);
  return firstFailure([runUnitTests(others), runWindowTests(['--grep-invert', SLOW_WINDOW])]);
}

async function runSlowTests(): Promise<number> {
  const installs = runInstallTestsBehind();
  return firstFailure([runUnitTests(SLOW_UNIT), runWindowTests(['--grep', SLOW_WINDOW]), await installs]);
}

const PARTS: Record<string, (only: string[]) => number | Promise<number>> = {
  quick: runQuickTests,
  slow: runSlowTests,
  unit: runUnitTests,
  window: runWindowTests,
  install: (only) => run(process.execPath, [...INSTALL_TESTS, ...only]),
};

const [name = 'quick', ...only] = process.argv.slice(2);
const part = PARTS[name];
if (!part) {
  say('Usage: npm test [-- slow | -- unit|window|install [FILE]]');
  process.exit(2);
}
ensureBuilt();
ensureSystemPackages(TEST_PACKAGES);
ensureNginx();
process.env.RECKONER_TEST_COMMAND = join(ROOT, manifest.bin.reckoner);
process.exitCode = await part(only);
