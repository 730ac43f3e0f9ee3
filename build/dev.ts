import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ELECTRON_FLAGS, ensureElectron } from './electron-binary.ts';
import { installedPath, ROOT, run, say } from './shell.ts';
import { hasDisplay } from './window-run.ts';

const electron = hasDisplay() ? ensureElectron() : { missing: 'There is no display' };
if ('missing' in electron) {
  say(`${electron.missing}, and live reloading needs the window. Use \`npm start\`.`);
  process.exit(1);
}
// A development build overwrites dist/, which must not then pass for a finished one.
rmSync(join(ROOT, 'dist'), { recursive: true, force: true });
const args = ['dev', '--watch', '--', ...ELECTRON_FLAGS, ...process.argv.slice(2)];
process.exitCode = run(process.execPath, [installedPath('electron-vite/bin/electron-vite.js'), ...args], {
  ELECTRON_EXEC_PATH: electron.path,
});
