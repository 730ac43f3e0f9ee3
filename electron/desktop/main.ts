import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { messageOf } from '../../shared/model/errors.ts';
import { APP_ID } from '../../shared/presentation/desktop.ts';
import { homeDirectory } from '../platform/workspace/home.ts';
import { type Answers, openGate } from './gate.ts';
import { type Launch, readLaunch } from './launch.ts';
import { openPreferences } from './preferences.ts';
import { lockDown } from './security.ts';
import { quitOrStayInTray } from './tray.ts';
import { showWindow } from './window.ts';

// Only what the window needs is imported here. The rest loads while Chromium starts the page's process.

const home = homeDirectory(process.env);
const preferences = openPreferences(home);
const launch = readLaunch(process.argv.slice(1), process.cwd(), process.env);

/** Handlers of the ready event run in order, so the window that `start` opens is there first. */
function obey(request: Launch): void {
  void app.whenReady().then(() => showWindow(preferences, { type: 'launch', ...request }));
}

async function start(): Promise<void> {
  await app.whenReady();
  const answers = Promise.withResolvers<Answers>();
  openGate(answers.promise);
  quitOrStayInTray(preferences);
  app.on('activate', () => showWindow(preferences));
  showWindow(preferences);
  if (launch.bundles.length > 0) obey({ bundles: launch.bundles });

  const { startWorkbench } = await import('./workbench.ts');
  const ready = await startWorkbench(home, preferences, launch.workspace);
  if (!ready) return app.quit();
  answers.resolve(ready);
}

// Windows ties notifications and the taskbar's button to the id that the installer gave the shortcut.
if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
app.setPath('userData', join(home, 'window'));
if (app.requestSingleInstanceLock(launch)) {
  enableCompileCache(join(home, 'window', 'Compile Cache'));
  lockDown();
  // Spares Electron building its default menu.
  Menu.setApplicationMenu(null);
  app.on('second-instance', (_event, _args, _cwd, request) => obey({ bundles: [], ...(request as Partial<Launch>) }));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    obey({ bundles: [path] });
  });
  // Awaiting here would hold back the ready event, which waits for this module to finish.
  start().catch((error: unknown) => {
    dialog.showErrorBox('Reckoner cannot start', messageOf(error));
    app.exit(1);
  });
} else {
  app.quit();
}
