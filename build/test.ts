import { ensureBuilt } from './bundle.ts';
import { capture, run, say, script } from './shell.ts';
import { runWithWindows } from './window-run.ts';

const PLAYWRIGHT = [script('@playwright/test/cli.js'), 'test'];

function runWindowTests(only: string[]): number {
  const result = runWithWindows([...PLAYWRIGHT, ...only]);
  if (typeof result === 'number') return result;
  say(
    `${result.missing}, so these window tests were skipped:\n${capture(process.execPath, [...PLAYWRIGHT, '--list']).output}`,
  );
  if (process.env.CI !== 'true') return 0;
  say('Under CI=true a skip is a failure.');
  return 1;
}

// `npm test -- window [FILE]` runs the window tests alone.
const [part, ...only] = process.argv.slice(2);
ensureBuilt();
const others = part === 'window' ? 0 : run(process.execPath, [script('vitest/vitest.mjs'), 'run']);
process.exitCode = runWindowTests(only) || others;
