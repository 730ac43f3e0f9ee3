import type { CommandName } from './commands.ts';

/** The name by which macOS and Windows know the installed app. */
export const APP_ID = 'org.reckoner.desktop';

/** What a notice is about, so that a click can open it. */
export interface Subject {
  /** The folder of the workspace that holds it. */
  workspace: string;
  event?: string;
  challenge?: string;
}

/** What the native menu, a notification or the system asks of the page. */
export type DesktopCommand =
  | { type: CommandName }
  | { type: 'goTo'; address: string }
  | { type: 'openRecent'; directory: string }
  | { type: 'launch'; workspace?: string; bundles: string[] }
  | { type: 'openSubject'; subject: Subject }
  | { type: 'notice'; title: string; body: string; subject?: Subject };

export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

export interface RecentWorkspace {
  directory: string;
  /** Its ledger is not there now: it was moved or deleted, or its drive is not connected. */
  isMissing: boolean;
}

/** A screen, as the native Go menu lists it. */
export interface MenuScreen {
  id: string;
  title: string;
}

/** All that the preload script gives the page, besides the API's message port. A browser has none of it. */
export interface DesktopBridge {
  /** The first screen is shown, so background work may load. */
  started(): Promise<void>;
  listScreens(screens: MenuScreen[]): Promise<void>;
  /** The path of a dropped file. */
  pathOf(file: Blob): string;
  chooseFiles(title: string): Promise<string[]>;
  chooseFolder(title?: string): Promise<string | null>;
  /** The native Save dialog, which suggests this name. */
  chooseSavePath(name: string): Promise<string | null>;
  /** The page itself is denied every permission, the clipboard included. */
  copyText(text: string): Promise<void>;
  setTheme(theme: Theme): Promise<void>;
  /** Whether closing the window leaves the app running in the tray. Pass a value to change it. */
  staysInTray(value?: boolean): Promise<boolean>;
  /** The latest first. */
  recentWorkspaces(): Promise<RecentWorkspace[]>;
  /** Takes it off the list, and leaves its folder alone. */
  forgetWorkspace(directory: string): Promise<void>;
  /** Shows it in the file manager. The page names no path. */
  reveal(what: 'workspace' | 'log'): Promise<void>;
  /** Opens a site in the browser, if this workspace published it. */
  openSite(directory: string): Promise<void>;
  /** The words that start the command line. Null in an AppImage, whose files lie elsewhere at each start. */
  commandLine(): Promise<string[] | null>;
  /** Returns a function that stops listening. */
  onCommand(listener: (command: DesktopCommand) => void): () => void;
}

/** What the bridge passes on to the main process. */
export type DesktopRequest = Exclude<keyof DesktopBridge, 'pathOf' | 'onCommand'>;

export const CHANNELS = { port: 'reckoner:port', command: 'reckoner:command', request: 'reckoner:request' } as const;
