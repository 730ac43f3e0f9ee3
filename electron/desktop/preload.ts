import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from 'electron';
import {
  CHANNELS,
  type DesktopBridge,
  type DesktopCommand,
  type DesktopRequest,
} from '../../shared/presentation/desktop.ts';

/** The little of the page's window that this script uses; the main process compiles without the DOM's types. */
declare const window: {
  addEventListener(
    type: 'message',
    listener: (event: { source: unknown; data: unknown; ports: never[] }) => void,
  ): void;
};

// A message port cannot cross the context bridge, so the page posts it to its own window.
window.addEventListener('message', ({ source, data, ports }) => {
  if (source === window && data === CHANNELS.port) ipcRenderer.postMessage(CHANNELS.port, null, [...ports]);
});

// A page has loaded a little before it listens, and a command sent in between must not be lost.
const early: DesktopCommand[] = [];
const keep = (_: IpcRendererEvent, command: DesktopCommand): void => void early.push(command);
ipcRenderer.on(CHANNELS.command, keep);

function request<Result>(name: DesktopRequest): (argument?: unknown) => Promise<Result> {
  return (argument) => ipcRenderer.invoke(CHANNELS.request, name, argument);
}

const bridge: DesktopBridge = {
  started: request('started'),
  listScreens: request('listScreens'),
  pathOf: (file) => webUtils.getPathForFile(file as File),
  chooseFiles: request('chooseFiles'),
  chooseFolder: request('chooseFolder'),
  chooseSavePath: request('chooseSavePath'),
  copyText: request('copyText'),
  setTheme: request('setTheme'),
  staysInTray: request('staysInTray'),
  recentWorkspaces: request('recentWorkspaces'),
  forgetWorkspace: request('forgetWorkspace'),
  reveal: request('reveal'),
  openSite: request('openSite'),
  commandLine: request('commandLine'),
  onCommand(listener) {
    const forward = (_: IpcRendererEvent, command: DesktopCommand): void => listener(command);
    ipcRenderer.off(CHANNELS.command, keep).on(CHANNELS.command, forward);
    for (const command of early.splice(0)) listener(command);
    return () => void ipcRenderer.off(CHANNELS.command, forward);
  },
};
contextBridge.exposeInMainWorld('desktop', bridge);
