import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme } from 'electron';
import { CHANNELS, type DesktopCommand } from '../../shared/desktop.ts';
import { MINUTE } from '../../shared/time.ts';
import { PRELOAD_FILE, RENDERER_DIRECTORY } from '../api/assets.ts';
import type { Preferences } from './preferences.ts';
import { PAGE_URL } from './security.ts';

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
  const window = new BrowserWindow({
    title: 'Reckoner',
    icon: ICON_FILE,
    ...(preferences.read().size ?? { width: 1360, height: 860 }),
    minWidth: 1100,
    minHeight: 700,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14161a' : '#fafaf8',
    webPreferences: {
      preload: PRELOAD_FILE,
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  window.on('close', () => {
    const { width, height } = window.getNormalBounds();
    try {
      preferences.update({ size: { width, height } });
    } catch {
      // A full disk must not keep the window from closing.
    }
  });
  reviveOnCrash(window);
  void window.loadURL(`${PAGE_URL}/`);
  return window;
}

/** Brings the one window to the front, opening it if need be, and hands the page a command. */
export function showWindow(preferences: Preferences, command?: DesktopCommand): void {
  const window = BrowserWindow.getAllWindows()[0] ?? createWindow(preferences);
  if (window.isMinimized()) window.restore();
  window.focus();
  if (!command) return;
  const send = (): void => window.webContents.send(CHANNELS.command, command);
  if (window.webContents.isLoading()) window.webContents.once('did-finish-load', send);
  else send();
}
