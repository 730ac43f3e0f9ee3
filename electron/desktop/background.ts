import { app, BrowserWindow, Menu, Notification, nativeImage, Tray } from 'electron';
import { CHANNELS, type DesktopCommand } from '../../shared/desktop.ts';
import type { Notice } from '../api/services.ts';
import type { Preferences } from './preferences.ts';
import { ICON_FILE, showWindow } from './window.ts';

/** Closing the window quits, unless the user has chosen to keep arenas and runs going from the tray. */
export function quitOrStayInTray(preferences: Preferences): void {
  let tray: Tray | undefined;
  const show = (): void => showWindow(preferences);
  app.on('window-all-closed', () => {
    if (!preferences.read().staysInTray) return app.quit();
    tray = new Tray(nativeImage.createFromPath(ICON_FILE).resize({ width: 18, height: 18 }));
    tray.setToolTip('Reckoner is keeping your arenas up to date');
    tray.setContextMenu(Menu.buildFromTemplate([{ label: 'Open Reckoner', click: show }, { role: 'quit' }]));
    tray.on('click', show);
  });
  app.on('browser-window-created', () => {
    tray?.destroy();
    tray = undefined;
  });
}

/** A notification that nothing refers to is collected, and its click is lost with it. */
const showing = new Set<Notification>();

/** Shows a desktop notification, and the same words in the window if it is open. */
export function notify(preferences: Preferences, { title, body, event }: Notice): void {
  const command: DesktopCommand = { type: 'notice', title, body };
  BrowserWindow.getAllWindows()[0]?.webContents.send(CHANNELS.command, command);
  if (!Notification.isSupported()) return;
  // Linux notification daemons read a body as markup.
  const text = process.platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body;
  const notification = new Notification({ title, body: text, icon: ICON_FILE });
  showing.add(notification);
  notification.on('close', () => showing.delete(notification));
  notification.on('click', () =>
    showWindow(preferences, event === undefined ? undefined : { type: 'openEvent', event }),
  );
  notification.show();
}
