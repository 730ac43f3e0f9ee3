import type { ReactElement } from 'react';
import { defaultKeybindingsHandlerIgnore, tinykeys } from 'tinykeys';
import { type CommandName, keysOf } from '../../../shared/presentation/commands.ts';
import { COMMAND_NAMES, obey, run } from '../../state/commands.ts';
import { desktop } from '../../state/host.ts';
import { go } from '../../state/navigation.ts';
import { toastError } from '../../state/toasts.ts';
import { offeredScreens } from './screens.tsx';

const IS_MAC = navigator.userAgent.includes('Mac');

const BINDING_WORDS: Record<string, string> = {
  CmdOrCtrl: '$mod',
  Cmd: 'Meta',
  Left: 'ArrowLeft',
  Right: 'ArrowRight',
};
const KEY_CAPS: Record<string, string> = { CmdOrCtrl: IS_MAC ? '⌘' : 'Ctrl', Cmd: '⌘', Left: '←', Right: '→' };
const MOUSE_BUTTONS: Record<number, CommandName> = { 3: 'back', 4: 'forward' };

/** A command's shortcut as it is printed on the keys. Empty if it has none. */
export function keyCapsOf(name: CommandName): string[] {
  return (keysOf(name, IS_MAC)?.split('+') ?? []).map((key) => KEY_CAPS[key] ?? key);
}

/** Leaving the screen under a dialog would close it, and a menu takes letters for its own search. */
function isCovered(): boolean {
  return document.querySelector('[role=dialog], [role=menu]') !== null;
}

/** Preventing the default keeps the native menu from acting a second time, or the browser from acting instead. */
function doing(act: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    if (!isCovered()) act();
  };
}

function goByLetter(event: KeyboardEvent): void {
  const found = offeredScreens().find(({ letter }) => letter === event.key.toUpperCase());
  if (found) doing(() => go({ screen: found.id }))(event);
}

function listenToKeys(): void {
  const chords: Record<string, (event: Event) => void> = {};
  const plain: Record<string, (event: KeyboardEvent) => void> = { 'g ([a-z])': goByLetter };
  for (const name of COMMAND_NAMES) {
    const keys = keysOf(name, IS_MAC)?.replace(/\w+/g, (key) => BINDING_WORDS[key] ?? key);
    if (keys?.includes('+')) chords[keys] = doing(() => run(name));
    // Which characters take Shift depends on the keyboard.
    else if (keys) plain[`[Shift]+${keys}`] = doing(() => run(name));
  }
  // Widgets stop the keys that reach them, so these listen on the way down.
  tinykeys(window, chords, { capture: true, ignore: ({ isComposing }) => isComposing });
  tinykeys(window, plain, { capture: true, ignore: (event) => isCovered() || defaultKeybindingsHandlerIgnore(event) });
}

/**
 * The rest of a double click on a button that writes goes nowhere. By then another row, or a dialog's next step, may
 * have moved under the pointer, so the button itself could not refuse it.
 */
function ignoreRepeatedClicks(): void {
  let hasWritten = false;
  const onClick = (event: MouseEvent): void => {
    const { detail, target } = event;
    if (detail === 1) hasWritten = target instanceof Element && target.closest('[data-writes], [type=submit]') !== null;
    if (detail < 2 || !hasWritten) return;
    event.preventDefault();
    event.stopPropagation();
  };
  // Not on the window: React Aria clicks by itself where a press ends and the document sees no click.
  document.addEventListener('click', onClick, { capture: true });
}

/** Listens to the native menu, the keyboard and the mouse's side buttons. */
export function listenForCommands(): void {
  listenToKeys();
  ignoreRepeatedClicks();
  window.addEventListener('mouseup', (event) => {
    const name = MOUSE_BUTTONS[event.button];
    if (name) doing(() => run(name))(event);
  });
  void desktop?.listScreens(offeredScreens().map(({ id, title }) => ({ id, title })));
  desktop?.onCommand((command) => void obey(command).catch(toastError));
}

/** Keys as they are printed on the keyboard. */
export function Keys({ caps }: { caps: string[] }): ReactElement {
  return (
    <span className="keys">
      {caps.map((cap, index) => (
        <kbd key={index}>{cap}</kbd>
      ))}
    </span>
  );
}
