import { type IpcMainInvokeEvent, ipcMain, type MessagePortMain } from 'electron';
import { CHANNELS } from '../../shared/presentation/desktop.ts';
import { isOwnPage } from './page.ts';

type Request = Exclude<keyof typeof CHANNELS, 'port' | 'command'>;

/** What the main process does for the page. An argument is the page's word, and has to be checked. */
export interface Answers {
  connect(port: MessagePortMain): void;
  requests: Record<Request, (argument: unknown, event: IpcMainInvokeEvent) => unknown>;
}

/** The one gate between the page and the main process. It opens before the workspace does, and what comes early waits. */
export function openGate(answers: Promise<Answers>): void {
  const { port: portChannel, command: _, ...requests } = CHANNELS;
  ipcMain.on(portChannel, ({ senderFrame, ports: [port] }) => {
    if (port && isOwnPage(senderFrame?.url)) void answers.then((ready) => ready.connect(port));
    else port?.close();
  });
  for (const [name, channel] of Object.entries(requests)) {
    ipcMain.handle(channel, async (event, argument: unknown) => {
      if (!isOwnPage(event.senderFrame?.url)) throw new Error('Refused: not the app’s own page.');
      return (await answers).requests[name as Request](argument, event);
    });
  }
}
