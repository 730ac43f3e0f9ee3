import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from 'electron';
import { CHANNELS, type DesktopBridge, type DesktopCommand } from '../../shared/presentation/desktop.ts';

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

const bridge: DesktopBridge = {
  started: () => ipcRenderer.invoke(CHANNELS.started),
  listScreens: (screens) => ipcRenderer.invoke(CHANNELS.listScreens, screens),
  pathOf: (file) => webUtils.getPathForFile(file as File),
  chooseFiles: (title) => ipcRenderer.invoke(CHANNELS.chooseFiles, title),
  chooseFolder: (title = 'Choose a folder') => ipcRenderer.invoke(CHANNELS.chooseFolder, title),
  chooseSavePath: (name) => ipcRenderer.invoke(CHANNELS.chooseSavePath, name),
  copyText: (text) => ipcRenderer.invoke(CHANNELS.copyText, text),
  setTheme: (theme) => ipcRenderer.invoke(CHANNELS.setTheme, theme),
  staysInTray: (value) => ipcRenderer.invoke(CHANNELS.staysInTray, value),
  recentWorkspaces: () => ipcRenderer.invoke(CHANNELS.recentWorkspaces),
  forgetWorkspace: (directory) => ipcRenderer.invoke(CHANNELS.forgetWorkspace, directory),
  reveal: (what) => ipcRenderer.invoke(CHANNELS.reveal, what),
  onCommand(listener) {
    const forward = (_: IpcRendererEvent, command: DesktopCommand): void => listener(command);
    ipcRenderer.off(CHANNELS.command, keep).on(CHANNELS.command, forward);
    for (const command of early.splice(0)) listener(command);
    return () => void ipcRenderer.off(CHANNELS.command, forward);
  },
};
contextBridge.exposeInMainWorld('desktop', bridge);
