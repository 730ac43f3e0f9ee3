import { app, Menu, type MenuItemConstructorOptions } from 'electron';
import type { DesktopCommand } from '../../shared/desktop.ts';

export function installMenu(send: (command: DesktopCommand) => void): void {
  const isMac = process.platform === 'darwin';
  const item = (label: string, command: DesktopCommand, accelerator?: string): MenuItemConstructorOptions => ({
    id: command.type,
    label,
    accelerator,
    click: () => send(command),
  });
  const separator: MenuItemConstructorOptions = { type: 'separator' };
  const template: MenuItemConstructorOptions[] = [
    {
      label: '&File',
      submenu: [
        item('Import…', { type: 'import' }, 'CmdOrCtrl+I'),
        separator,
        item('Take a Checkpoint…', { type: 'checkpoint' }),
        item('Export a Bundle or Report…', { type: 'exportBundle' }, 'CmdOrCtrl+E'),
        item('Verify, Open or Merge a Bundle…', { type: 'verifyBundle' }),
        separator,
        item('Open Workspace…', { type: 'openWorkspace' }, 'CmdOrCtrl+O'),
        item('Open the Demo', { type: 'openDemo' }),
        separator,
        item('Settings', { type: 'settings' }, 'CmdOrCtrl+,'),
        separator,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        item('Command Palette…', { type: 'palette' }, 'CmdOrCtrl+K'),
        item('Back', { type: 'back' }, isMac ? 'Cmd+[' : 'Alt+Left'),
        item('Forward', { type: 'forward' }, isMac ? 'Cmd+]' : 'Alt+Right'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
        { role: 'toggleDevTools', visible: !app.isPackaged, enabled: !app.isPackaged },
      ],
    },
    { role: 'windowMenu' },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...template] : template));
}
