import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme, screen } from 'electron';
import { MINUTE } from '../../shared/model/time.ts';
import { CHANNELS, type DesktopCommand } from '../../shared/presentation/desktop.ts';
import { PRELOAD_FILE, RENDERER_DIRECTORY } from '../api/assets.ts';
import { PAGE_URL } from './page.ts';
import { placeWindow } from './placement.ts';
import type { Preferences } from './preferences.ts';

export const ICON_FILE = join(RENDERER_DIRECTORY, 'icon.png');

const RELOADS_A_MINUTE = 3;
const NOTHING_LOST = 'Everything that was saved is still there.';

async function askToReload(window: BrowserWindow, reason: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window, {
    type: 'error',
    message: 'The window keeps stopping',
    detail: `The reason given is “${reason}”. ${NOTHING_LOST} The command line still works on this workspace.`,
    buttons: ['Reload', 'Close'],
    cancelId: 1,
  });
  return response === 0;
}

/** The page holds nothing that the ledger lacks, so one that has died is loaded again, unless it keeps dying. */
function reviveOnCrash(window: BrowserWindow): void {
  const { webContents } = window;
  let deaths: number[] = [];
  async function revive(reason: string): Promise<void> {
    const now = performance.now();
    deaths = [...deaths.filter((at) => now - at < MINUTE), now];
    const isWanted = deaths.length <= RELOADS_A_MINUTE || (await askToReload(window, reason));
    if (window.isDestroyed()) return;
    if (!isWanted) return window.close();
    const notice: DesktopCommand = { type: 'notice', title: 'The window stopped and was reloaded', body: NOTHING_LOST };
    webContents.once('did-finish-load', () => webContents.send(CHANNELS.command, notice));
    window.reload();
  }
  webContents.on('render-process-gone', (_, { reason }) => {
    if (reason !== 'clean-exit') setImmediate(() => void revive(reason));
  });
}

function createWindow(preferences: Preferences): BrowserWindow {
  const { bounds, isMaximized, theme = 'system' } = preferences.read();
  const displays = screen.getAllDisplays().map(({ workArea }) => workArea);
  nativeTheme.themeSource = theme;
  const window = new BrowserWindow({
    title: 'Reckoner',
    icon: ICON_FILE,
    ...placeWindow(bounds, screen.getPrimaryDisplay().workArea, displays),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14161a' : '#fafaf8',
    webPreferences: {
      preload: PRELOAD_FILE,
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
      // Chromium would keep the page's compiled code only from its second start on.
      v8CacheOptions: 'bypassHeatCheck',
    },
  });
  if (isMaximized) window.maximize();
  window.on('close', () => preferences.update({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() }));
  reviveOnCrash(window);
  void window.loadURL(`${PAGE_URL}/`);
  return window;
}

export function sendCommand({ webContents }: BrowserWindow, command: DesktopCommand): void {
  const send = (): void => webContents.send(CHANNELS.command, command);
  // `isLoading` stays true for a moment after `did-finish-load`, and a command in between would wait for ever.
  if (webContents.isLoading()) webContents.once('did-stop-loading', send);
  else send();
}

/** Brings the one window to the front, opening it if need be, and hands the page a command. */
export function showWindow(preferences: Preferences, command?: DesktopCommand): BrowserWindow {
  const window = BrowserWindow.getAllWindows()[0] ?? createWindow(preferences);
  if (window.isMinimized()) window.restore();
  window.focus();
  if (command) sendCommand(window, command);
  return window;
}
