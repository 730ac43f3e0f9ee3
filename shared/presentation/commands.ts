import type { Role } from '../model/role.ts';

export interface CommandFacts {
  title: string;
  /** As Electron writes an accelerator. */
  keys?: string;
  /** Where macOS has another custom. */
  macKeys?: string;
  /** A read-only workspace does not offer it. */
  writes?: boolean;
  /** The least role that it is offered to. Without it, it is for owners. */
  role?: Role;
  /** It leaves the served workspace, which no teammate can. */
  leaves?: boolean;
  /** A browser cannot do it. */
  needsDesktop?: boolean;
}

const commands = {
  palette: { title: 'Command palette', keys: 'CmdOrCtrl+K', role: 'reader' },
  find: { title: 'Search on this screen', keys: '/', role: 'reader' },
  back: { title: 'Back', keys: 'Alt+Left', macKeys: 'Cmd+[', role: 'reader' },
  forward: { title: 'Forward', keys: 'Alt+Right', macKeys: 'Cmd+]', role: 'reader' },
  newQuestion: { title: 'New question…', keys: 'CmdOrCtrl+J', writes: true, role: 'forecaster' },
  import: { title: 'Import a file…', keys: 'CmdOrCtrl+I', writes: true },
  addLink: { title: 'Track an event by its link…', writes: true },
  download: { title: 'Get a public data set…', writes: true },
  addForecaster: { title: 'Add a forecaster…', writes: true },
  addAgent: { title: 'Add an agent…', writes: true },
  addTeammate: { title: 'Add a teammate…', writes: true },
  newArena: { title: 'New arena…', writes: true },
  newChallenge: { title: 'New challenge…', writes: true },
  newStudy: { title: 'New experiment…', writes: true },
  checkpoint: { title: 'Take a checkpoint…', writes: true },
  exportBundle: { title: 'Export a bundle or report…', keys: 'CmdOrCtrl+E', writes: true },
  verifyBundle: { title: 'Verify, open or merge a bundle…' },
  verifyLedger: { title: 'Verify the ledger' },
  backUp: { title: 'Back up the workspace…' },
  blindMode: { title: 'Turn blind mode on or off', writes: true, role: 'forecaster' },
  openWorkspace: { title: 'Open or create a workspace…', keys: 'CmdOrCtrl+O', needsDesktop: true },
  showFolder: { title: 'Show the workspace’s folder', needsDesktop: true },
  openDemo: { title: 'Open the demo', leaves: true },
  settings: { title: 'Settings', keys: 'CmdOrCtrl+,' },
  lightTheme: { title: 'Light theme', role: 'reader' },
  darkTheme: { title: 'Dark theme', role: 'reader' },
  systemTheme: { title: 'The system’s theme', role: 'reader' },
  welcome: { title: 'Getting started' },
  shortcuts: { title: 'Keyboard shortcuts', keys: '?', role: 'reader' },
  copyDiagnostics: { title: 'Copy diagnostics' },
  showLog: { title: 'Show the log file', needsDesktop: true },
} satisfies Record<string, CommandFacts>;

export type CommandName = keyof typeof commands;

/** What the native menus, the palette and the keyboard can ask of the workbench. */
export const COMMANDS: Record<CommandName, CommandFacts> = commands;

export function keysOf(name: CommandName, isMac: boolean): string | undefined {
  const { keys, macKeys } = COMMANDS[name];
  return (isMac && macKeys) || keys;
}
