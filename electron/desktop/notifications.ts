import { BrowserWindow, Notification } from 'electron';
import type { Notice } from '../platform/scheduler/scheduler.ts';
import type { Preferences } from './preferences.ts';
import { ICON_FILE, sendCommand, showWindow } from './window.ts';

/** A notification that nothing refers to is collected, and its click is lost with it. */
const showing = new Set<Notification>();

/** Shows a desktop notification, and the same words in the window if it is open. */
export function notify(preferences: Preferences, { title, body, event, challenge }: Notice, workspace: string): void {
  const subject = event === undefined && challenge === undefined ? undefined : { workspace, event, challenge };
  const [window] = BrowserWindow.getAllWindows();
  if (window) sendCommand(window, { type: 'notice', title, body, subject });
  if (!Notification.isSupported()) return;
  // Linux notification daemons read a body as markup.
  const text = process.platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body;
  const notification = new Notification({ title, body: text, icon: ICON_FILE });
  showing.add(notification);
  notification.on('close', () => showing.delete(notification));
  notification.on('click', () => showWindow(preferences, subject && { type: 'openSubject', subject }));
  notification.show();
}
