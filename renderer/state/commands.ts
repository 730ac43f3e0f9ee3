import { hasRole } from '../../shared/model/role.ts';
import { COMMANDS, type CommandName } from '../../shared/presentation/commands.ts';
import type { DesktopCommand, Subject, Theme } from '../../shared/presentation/desktop.ts';
import {
  chooseWorkspace,
  copyDiagnostics,
  importFiles,
  mayWrite,
  openBundles,
  openDemo,
  openRecent,
  verifyBundle,
} from './actions.ts';
import { routeIn } from './address.ts';
import { client, refreshQueries, workspaceNow } from './api.ts';
import { desktop } from './host.ts';
import { go, HOME, step } from './navigation.ts';
import { showDialog } from './overlays.ts';
import { usePreferences } from './preferences.ts';
import { pressAt } from './presses.ts';
import { toast, toastError } from './toasts.ts';
import { openWorkspace } from './watch.ts';

function focusSearch(): void {
  const field = document.querySelector<HTMLInputElement>('main input[type=search]');
  if (!field) return showDialog('palette');
  field.focus();
  field.select();
}

async function toggleBlindMode(): Promise<void> {
  await client.workspace.setBlindMode({ on: !workspaceNow()?.blindMode });
  refreshQueries();
}

const setTheme = (theme: Theme) => (): void => void usePreferences.setState({ theme });

const ACTS: Record<CommandName, () => void | Promise<void>> = {
  palette: () => showDialog('palette'),
  find: focusSearch,
  back: () => step(-1),
  forward: () => step(1),
  newQuestion: () => showDialog('question'),
  import: importFiles,
  addLink: () => showDialog('link'),
  download: () => showDialog('download'),
  addForecaster: () => pressAt({ screen: 'settings', tab: 'forecasters' }, 'addForecaster'),
  addAgent: () => pressAt({ screen: 'arenas', tab: 'entrants' }, 'addAgent'),
  addTeammate: () => pressAt({ screen: 'settings', tab: 'team' }, 'addTeammate'),
  newArena: () => pressAt({ screen: 'arenas' }, 'newArena'),
  newChallenge: () => showDialog('challenge'),
  newStudy: () => pressAt({ screen: 'experiments', tab: 'studies' }, 'newStudy'),
  checkpoint: () => go({ screen: 'sharing', tab: 'checkpoints' }),
  exportBundle: () => go({ screen: 'sharing', tab: 'export' }),
  verifyBundle,
  verifyLedger: () => pressAt({ screen: 'settings', tab: 'workspace' }, 'verifyLedger'),
  backUp: () => pressAt({ screen: 'settings', tab: 'workspace' }, 'backUp'),
  blindMode: toggleBlindMode,
  openWorkspace: chooseWorkspace,
  showFolder: () => desktop?.reveal('workspace'),
  openDemo,
  settings: () => go({ screen: 'settings' }),
  lightTheme: setTheme('light'),
  darkTheme: setTheme('dark'),
  systemTheme: setTheme('system'),
  welcome: () => go({ screen: 'welcome' }),
  shortcuts: () => showDialog('shortcuts'),
  copyDiagnostics,
  showLog: () => desktop?.reveal('log'),
};

/** The commands that this host can carry out. */
export const COMMAND_NAMES = (Object.keys(COMMANDS) as CommandName[]).filter(
  (name) => desktop !== undefined || !COMMANDS[name].needsDesktop,
);

function isAllowed(name: CommandName): boolean {
  const [{ role, leaves }, teammate] = [COMMANDS[name], workspaceNow()?.teammate];
  return hasRole(teammate, role) && !(teammate && leaves);
}

/** Those of them that the user may give. */
export function offeredCommands(): CommandName[] {
  return COMMAND_NAMES.filter(isAllowed);
}

export function run(name: CommandName): void {
  if (!isAllowed(name)) return;
  if (COMMANDS[name].writes && !mayWrite()) return;
  Promise.resolve(ACTS[name]()).catch(toastError);
}

/** The user's own workspace goes on working behind the demo or a bundle, and its notices lead back to it. */
async function openSubject({ workspace, event, challenge }: Subject): Promise<void> {
  await openWorkspace({ directory: workspace, mustExist: true });
  go({ screen: 'event', id: event ?? challenge });
}

export async function obey(command: DesktopCommand): Promise<void> {
  switch (command.type) {
    case 'goTo':
      return go(routeIn(command.address) ?? HOME);
    case 'openRecent':
      return openRecent(command.directory);
    case 'launch':
      if (command.workspace !== undefined) await openWorkspace({ directory: command.workspace });
      return openBundles(command.bundles);
    case 'openSubject':
      return openSubject(command.subject);
    case 'notice': {
      const { title, body, subject } = command;
      const action = subject && { label: 'Open', act: () => void openSubject(subject).catch(toastError) };
      if (!desktop && !document.hasFocus() && Notification.permission === 'granted') {
        new Notification(title, { body }).addEventListener('click', () => {
          window.focus();
          action?.act();
        });
      }
      return toast(`${title}\n${body}`, 'plain', action);
    }
    default:
      return run(command.type);
  }
}
