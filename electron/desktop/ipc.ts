import { basename, extname } from 'node:path';
import { RPCHandler } from '@orpc/server/message-port';
import {
  BrowserWindow,
  clipboard,
  dialog,
  type IpcMainInvokeEvent,
  ipcMain,
  nativeTheme,
  type OpenDialogOptions,
} from 'electron';
import { z } from 'zod';
import { CHANNELS } from '../../shared/desktop.ts';
import { required } from '../../shared/errors.ts';
import type { Host } from '../api/procedure.ts';
import { router } from '../api/router.ts';
import type { Preferences } from './preferences.ts';
import { isOwnPage } from './security.ts';

function handle(channel: string, work: (argument: unknown, event: IpcMainInvokeEvent) => unknown): void {
  ipcMain.handle(channel, (event, argument: unknown) => {
    if (!isOwnPage(event.senderFrame?.url)) throw new Error('Refused: not the app’s own page.');
    return work(argument, event);
  });
}

async function choose({ sender }: IpcMainInvokeEvent, options: OpenDialogOptions): Promise<string[]> {
  return (await dialog.showOpenDialog(required(BrowserWindow.fromWebContents(sender), 'window'), options)).filePaths;
}

async function chooseSavePath(name: string, { sender }: IpcMainInvokeEvent): Promise<string | null> {
  const extension = extname(name).slice(1);
  const { canceled, filePath } = await dialog.showSaveDialog(
    required(BrowserWindow.fromWebContents(sender), 'window'),
    {
      defaultPath: basename(name),
      filters: [{ name: `.${extension} files`, extensions: [extension] }],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    },
  );
  return canceled ? null : filePath;
}

/** The one gate between the page and the main process. */
export function openGate(host: Host, preferences: Preferences): void {
  const rpc = new RPCHandler(router);
  ipcMain.on(CHANNELS.port, ({ senderFrame, ports: [port] }) => {
    if (!port || !isOwnPage(senderFrame?.url)) return port?.close();
    rpc.upgrade(port, { context: { host } });
    port.start();
  });
  handle(CHANNELS.chooseFiles, (_, event) =>
    choose(event, { title: 'Import', properties: ['openFile', 'multiSelections'] }),
  );
  handle(CHANNELS.chooseFolder, async (_, event) => {
    const [folder] = await choose(event, {
      title: 'Open or create a workspace',
      properties: ['openDirectory', 'createDirectory'],
    });
    return folder ?? null;
  });
  handle(CHANNELS.chooseSavePath, (name, event) => chooseSavePath(z.string().parse(name), event));
  handle(CHANNELS.copyText, (text) => clipboard.writeText(z.string().parse(text)));
  handle(CHANNELS.setTheme, (theme) => {
    nativeTheme.themeSource = z.enum(['system', 'light', 'dark']).parse(theme);
  });
  handle(CHANNELS.staysInTray, (value) => {
    if (value !== undefined) preferences.update({ staysInTray: z.boolean().parse(value) });
    return preferences.read().staysInTray ?? false;
  });
}
