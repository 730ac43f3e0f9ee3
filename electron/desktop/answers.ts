import { basename, extname, join } from 'node:path';
import { RPCHandler } from '@orpc/server/message-port';
import {
  BrowserWindow,
  clipboard,
  dialog,
  type IpcMainInvokeEvent,
  nativeTheme,
  type OpenDialogOptions,
  shell,
} from 'electron';
import { z } from 'zod';
import { required } from '../../shared/model/errors.ts';
import { type MenuScreen, THEMES } from '../../shared/presentation/desktop.ts';
import type { Log } from '../platform/host.ts';
import { logFailedRoute } from '../api/log-failures.ts';
import { router } from '../api/router.ts';
import type { Session } from '../api/session.ts';
import { LEDGER_FILE } from '../ledger/ledger.ts';
import type { Answers } from './gate.ts';
import type { Preferences } from './preferences.ts';
import type { Recents } from './recents.ts';

const menuScreens = z.array(z.object({ id: z.string().regex(/^\w{1,40}$/), title: z.string().max(40) })).max(40);

function windowOf({ sender }: IpcMainInvokeEvent): BrowserWindow {
  return required(BrowserWindow.fromWebContents(sender), 'window');
}

async function choose(event: IpcMainInvokeEvent, options: OpenDialogOptions): Promise<string[]> {
  return (await dialog.showOpenDialog(windowOf(event), options)).filePaths;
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

/** A bundle's folder is a passing copy, so the user's own stands for it. */
function ledgerFileOf(session: Session): string {
  const { ledger } = session.current().ledger.isBundle ? session.own() : session.current();
  return join(ledger.directory, LEDGER_FILE);
}

interface Parts {
  preferences: Preferences;
  recents: Recents;
  log: Log;
  onStarted: () => void;
  onScreens: (screens: MenuScreen[]) => void;
}

export function answersFor(session: Session, { preferences, recents, log, onStarted, onScreens }: Parts): Answers {
  const rpc = new RPCHandler(router, { clientInterceptors: [logFailedRoute] });
  const text = z.string();
  return {
    connect(port) {
      rpc.upgrade(port, { context: { host: session } });
      port.start();
    },
    requests: {
      started: () => onStarted(),
      listScreens: (screens) => onScreens(menuScreens.parse(screens)),
      chooseFiles: (title, event) =>
        choose(event, { title: text.parse(title), properties: ['openFile', 'multiSelections'] }),
      async chooseFolder(title, event) {
        const folders = await choose(event, {
          title: text.parse(title),
          properties: ['openDirectory', 'createDirectory'],
        });
        return folders[0] ?? null;
      },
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
      recentWorkspaces: () => recents.list(),
      forgetWorkspace: (directory) => recents.forget(text.parse(directory)),
      reveal: (what) => shell.showItemInFolder(what === 'log' ? log.file : ledgerFileOf(session)),
    },
  };
}
