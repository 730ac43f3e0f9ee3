/** What the native menu, a notification or the tray asks of the page. */
export type DesktopCommand =
  | { type: 'import' | 'palette' | 'back' | 'forward' | 'openWorkspace' | 'openDemo' | 'settings' }
  | { type: 'verifyBundle' | 'exportBundle' | 'checkpoint' }
  | { type: 'openEvent'; event: string }
  | { type: 'notice'; title: string; body: string };

export type Theme = 'system' | 'light' | 'dark';

/** All that the preload script gives the page, besides the API's message port. A browser has none of it. */
export interface DesktopBridge {
  /** The path of a dropped file. */
  pathOf(file: Blob): string;
  chooseFiles(): Promise<string[]>;
  chooseFolder(): Promise<string | null>;
  /** The native Save dialog, which suggests this name. */
  chooseSavePath(name: string): Promise<string | null>;
  /** The page itself is denied every permission, the clipboard included. */
  copyText(text: string): Promise<void>;
  setTheme(theme: Theme): Promise<void>;
  /** Whether closing the window leaves the app running in the tray. Pass a value to change it. */
  staysInTray(value?: boolean): Promise<boolean>;
  /** Returns a function that stops listening. */
  onCommand(listener: (command: DesktopCommand) => void): () => void;
}

export const CHANNELS = {
  port: 'reckoner:port',
  command: 'reckoner:command',
  chooseFiles: 'reckoner:choose-files',
  chooseFolder: 'reckoner:choose-folder',
  chooseSavePath: 'reckoner:choose-save-path',
  copyText: 'reckoner:copy-text',
  setTheme: 'reckoner:set-theme',
  staysInTray: 'reckoner:stays-in-tray',
} as const;
