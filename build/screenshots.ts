import { ensureBuilt } from './bundle.ts';
import { installedPath, say } from './shell.ts';
import { runWithWindows } from './window-run.ts';

ensureBuilt();
const result = runWithWindows([installedPath('@playwright/test/cli.js'), 'test', '--config', 'test/screenshots']);
if (typeof result !== 'number') say(`${result.missing}, so no screenshot was taken.`);
process.exitCode = typeof result === 'number' ? result : 1;
