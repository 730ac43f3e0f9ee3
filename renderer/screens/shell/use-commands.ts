import { useEffect } from 'react';
import type { DesktopCommand } from '../../../shared/desktop.ts';
import { chooseWorkspace, importFiles, openDemo, verifyBundle } from '../../state/actions.ts';
import { desktop } from '../../state/host.ts';
import { go, useNavigation } from '../../state/navigation.ts';
import { useOverlays } from '../../state/overlays.ts';
import { toast } from '../../state/toasts.ts';

function obey(command: DesktopCommand): void {
  switch (command.type) {
    case 'import':
      return importFiles();
    case 'verifyBundle':
      return verifyBundle();
    case 'exportBundle':
      return go({ screen: 'sharing', tab: 'export' });
    case 'checkpoint':
      return go({ screen: 'sharing', tab: 'checkpoints' });
    case 'palette':
      return useOverlays.setState({ isPaletteOpen: true });
    case 'back':
    case 'forward':
      return useNavigation.getState()[command.type]();
    case 'openWorkspace':
      return chooseWorkspace();
    case 'openDemo':
      return openDemo();
    case 'settings':
      return go({ screen: 'settings' });
    case 'openEvent':
      return go({ screen: 'event', event: command.event });
    case 'notice':
      return toast(`${command.title}\n${command.body}`);
  }
}

const MOUSE_BUTTONS: Record<number, DesktopCommand> = { 3: { type: 'back' }, 4: { type: 'forward' } };

/** The keys that the native menu owns in the window. Preventing the default keeps the menu from acting a second time. */
function commandFor({ key, ctrlKey, metaKey, altKey, target }: KeyboardEvent): DesktopCommand | undefined {
  if ((ctrlKey || metaKey) && key === 'k') return { type: 'palette' };
  if (!altKey || target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) return undefined;
  if (key === 'ArrowLeft') return { type: 'back' };
  return key === 'ArrowRight' ? { type: 'forward' } : undefined;
}

/** Listens to the native menu, the keyboard and the mouse's side buttons. */
export function useCommands(): void {
  useEffect(() => {
    const controller = new AbortController();
    const handle = (event: Event, command: DesktopCommand | undefined): void => {
      if (!command) return;
      event.preventDefault();
      obey(command);
    };
    window.addEventListener('keydown', (event) => handle(event, commandFor(event)), controller);
    window.addEventListener('mouseup', (event) => handle(event, MOUSE_BUTTONS[event.button]), controller);
    const stop = desktop?.onCommand(obey);
    return () => {
      controller.abort();
      stop?.();
    };
  }, []);
}
