import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { CHANNELS, type DesktopCommand } from '../../shared/desktop.ts';
import { PRELOAD_FILE, RENDERER_DIRECTORY } from '../api/assets.ts';
import type { Preferences } from './preferences.ts';
import { PAGE_URL } from './security.ts';

export const ICON_FILE = join(RENDERER_DIRECTORY, 'icon.png');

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
    preferences.update({ size: { width, height } });
  });
  // The page holds nothing that the ledger lacks, so a crashed one is simply loaded again.
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.reload();
  });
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
