import { join } from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { WORKER_FILE } from '../api/assets.ts';
import { type Session, type SessionOptions, startSession } from '../api/session.ts';
import { workerRunner } from '../tasks/runner.ts';
import { homeDirectory, rememberWorkspace, workspaceDirectory } from '../workspace/open.ts';
import { notify, quitOrStayInTray } from './background.ts';
import { openGate } from './ipc.ts';
import { openKeyStore } from './keychain.ts';
import { installMenu } from './menu.ts';
import { openPreferences } from './preferences.ts';
import { lockDown } from './security.ts';
import { showWindow } from './window.ts';

const home = homeDirectory(process.env);
const preferences = openPreferences(home);

/** A refused workspace must not lock the user out of the app, so they may pick another. Null if they quit instead. */
async function startOrAsk(options: SessionOptions): Promise<Session | null> {
  try {
    return startSession(options);
  } catch (error) {
    const { response } = await dialog.showMessageBox({
      type: 'error',
      message: 'This workspace cannot be opened',
      detail: messageOf(error),
      buttons: ['Open Another Workspace…', 'Quit'],
      cancelId: 1,
    });
    const [directory] =
      response === 0
        ? (await dialog.showOpenDialog({ properties: ['openDirectory', 'createDirectory'] })).filePaths
        : [];
    if (directory === undefined) return null;
    options.onOpen?.(directory);
    return startOrAsk({ ...options, directory });
  }
}

async function start(): Promise<void> {
  await app.whenReady();
  const session = await startOrAsk({
    directory: workspaceDirectory(app.commandLine.getSwitchValue('workspace'), process.env),
    keys: openKeyStore(home),
    runTask: workerRunner(WORKER_FILE),
    notify: (notice) => notify(preferences, notice),
    onOpen: (directory) => rememberWorkspace(directory, process.env),
  });
  if (!session) return app.quit();
  openGate(session, preferences);
  installMenu((command) => showWindow(preferences, command));
  quitOrStayInTray(preferences);
  app.on('second-instance', () => showWindow(preferences));
  app.on('activate', () => showWindow(preferences));
  app.once('will-quit', (event) => {
    event.preventDefault();
    void session.close().finally(() => app.exit());
  });
  showWindow(preferences);
}

app.setPath('userData', join(home, 'window'));
if (app.requestSingleInstanceLock()) {
  lockDown();
  // Awaiting here would hold back the ready event, which waits for this module to finish.
  void start();
} else {
  app.quit();
}
