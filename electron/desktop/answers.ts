import { stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { RPCHandler } from '@orpc/server/message-port';
import { app, BrowserWindow, clipboard, dialog, type IpcMainInvokeEvent, nativeTheme, shell } from 'electron';
import { z } from 'zod';
import { required } from '../../shared/model/errors.ts';
import { type MenuScreen, type RecentWorkspace, THEMES } from '../../shared/presentation/desktop.ts';
import { router } from '../api/router.ts';
import type { Session } from '../api/session.ts';
import { LEDGER_FILE } from '../ledger/ledger.ts';
import { type Log, ownWorkspace } from '../platform/host.ts';
import type { Answers } from './gate.ts';
import type { Preferences } from './preferences.ts';

type Properties = Electron.OpenDialogOptions['properties'];

const text = z.string();
const menuScreens = z.array(z.object({ id: z.string().regex(/^\w{1,40}$/), title: z.string().max(40) })).max(40);

function windowOf({ sender }: IpcMainInvokeEvent): BrowserWindow {
  return required(BrowserWindow.fromWebContents(sender), 'window');
}

async function choose(event: IpcMainInvokeEvent, title: unknown, properties: Properties): Promise<string[]> {
  return (await dialog.showOpenDialog(windowOf(event), { title: text.parse(title), properties })).filePaths;
}

async function chooseSavePath(name: string, event: IpcMainInvokeEvent): Promise<string | null> {
  const extension = extname(name).slice(1);
  const { canceled, filePath } = await dialog.showSaveDialog(windowOf(event), {
    defaultPath: basename(name),
    filters: [{ name: `.${extension} files`, extensions: [extension] }],
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  return canceled ? null : filePath;
}

// Not synchronous, since a network drive that has gone can take long to say so.
async function describeRecent(directory: string): Promise<RecentWorkspace> {
  return { directory, isMissing: !(await stat(join(directory, LEDGER_FILE)).catch(() => null)) };
}

/** Only the .deb puts the app's own command on the PATH. MCP clients use no shell, which a `.cmd` file needs. */
function commandLine(): string[] | null {
  if (!app.isPackaged) return ['reckoner'];
  if (process.env.APPIMAGE && process.env.APPDIR && process.resourcesPath.startsWith(process.env.APPDIR)) return null;
  const parts = process.platform === 'win32' ? ['command/node.exe', 'command/dist/main/reckoner.js'] : ['bin/reckoner'];
  return parts.map((part) => join(process.resourcesPath, part));
}

interface Parts {
  preferences: Preferences;
  log: Log;
  onStarted: () => void;
  onForget: (directory: string) => void;
  onScreens: (screens: MenuScreen[]) => void;
}

export function answersFor(session: Session, { preferences, log, onStarted, onForget, onScreens }: Parts): Answers {
  const rpc = new RPCHandler(router);
  return {
    connect(port) {
      rpc.upgrade(port, { context: { host: session } });
      port.start();
    },
    requests: {
      started: () => onStarted(),
      listScreens: (screens) => onScreens(menuScreens.parse(screens)),
      chooseFiles: (title, event) => choose(event, title, ['openFile', 'multiSelections']),
      chooseFolder: async (title = 'Choose a folder', event) =>
        (await choose(event, title, ['openDirectory', 'createDirectory']))[0] ?? null,
      chooseSavePath: (name, event) => chooseSavePath(text.parse(name), event),
      copyText: (copied) => clipboard.writeText(text.parse(copied)),
      setTheme(theme) {
        nativeTheme.themeSource = z.enum(THEMES).parse(theme);
        preferences.update({ theme: nativeTheme.themeSource });
      },
      staysInTray(value) {
        if (value !== undefined) preferences.update({ staysInTray: z.boolean().parse(value) });
        return preferences.read().staysInTray ?? false;
      },
      recentWorkspaces: () => Promise.all((preferences.read().recentWorkspaces ?? []).map(describeRecent)),
      forgetWorkspace: (directory) => onForget(text.parse(directory)),
      // A bundle's folder is a passing copy, so the user's own stands for it.
      reveal: (what) =>
        shell.showItemInFolder(what === 'log' ? log.file : join(ownWorkspace(session).ledger.directory, LEDGER_FILE)),
      commandLine,
      async openSite(directory) {
        const { siteIn } = await import('../sharing/site/published.ts');
        if (!siteIn(session.current().ledger.db, text.parse(directory))?.published)
          throw new Error('This workspace has published no site in that folder.');
        const fault = await shell.openPath(join(text.parse(directory), 'index.html'));
        if (fault) throw new Error(`The site could not be opened. ${fault}`);
      },
    },
  };
}
