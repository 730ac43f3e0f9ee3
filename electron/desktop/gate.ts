import { type IpcMainInvokeEvent, ipcMain, type MessagePortMain } from 'electron';
import { CHANNELS, type DesktopRequest } from '../../shared/presentation/desktop.ts';
import { isOwnPage } from './page.ts';

/** What the main process does for the page. An argument comes from the page, and has to be checked. */
export interface Answers {
  connect(port: MessagePortMain): void;
  requests: Record<DesktopRequest, (argument: unknown, event: IpcMainInvokeEvent) => unknown>;
}

/** The one gate between the page and the main process. It opens before the workspace does, and what comes early waits. */
export function openGate(answers: Promise<Answers>): void {
  ipcMain.on(CHANNELS.port, ({ senderFrame, ports: [port] }) => {
    if (port && isOwnPage(senderFrame?.url)) void answers.then((ready) => ready.connect(port));
    else port?.close();
  });
  ipcMain.handle(CHANNELS.request, async (event, name: DesktopRequest, argument: unknown) => {
    if (!isOwnPage(event.senderFrame?.url)) throw new Error('Refused: not the app’s own page.');
    const { requests } = await answers;
    if (!Object.hasOwn(requests, name)) throw new Error('Refused: no such request.');
    return requests[name](argument, event);
  });
}
