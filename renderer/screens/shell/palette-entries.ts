import { ChevronRight, FolderOpen, type LucideIcon, MousePointerClick } from 'lucide-react';
import { fileNameOf } from '../../../shared/model/files.ts';
import { type CommandName, COMMANDS } from '../../../shared/presentation/commands.ts';
import type { RecentWorkspace } from '../../../shared/presentation/desktop.ts';
import { openRecent } from '../../state/actions.ts';
import type { Route } from '../../state/address.ts';
import { COMMAND_NAMES, run } from '../../state/commands.ts';
import { go } from '../../state/navigation.ts';
import { keyCapsOf } from './input.ts';
import { SCREENS } from './screens.tsx';

export interface Entry {
  id: string;
  title: string;
  /** Where it is. It is searched too. */
  place?: string;
  icon: LucideIcon;
  caps?: string[];
  act: () => void;
}

export const SCREEN_ENTRIES: Entry[] = SCREENS.map(({ id: screen, title, icon, letter }) => ({
  id: `screen ${screen}`,
  title,
  icon,
  caps: ['G', letter],
  act: () => go({ screen }),
}));

export const TAB_ENTRIES: Entry[] = SCREENS.flatMap(({ id: screen, title: place, icon, tabs = {} }) =>
  Object.entries(tabs).map(([tab, title]) => ({
    id: `tab ${screen} ${tab}`,
    title,
    place,
    icon,
    act: () => go({ screen, tab } as Route),
  })),
);

/** The palette is itself the first two, and has the last among its screens. */
const UNLISTED: CommandName[] = ['palette', 'find', 'settings'];

export function commandEntries(isReadOnly: boolean): Entry[] {
  return COMMAND_NAMES.filter((name) => !UNLISTED.includes(name) && !(isReadOnly && COMMANDS[name].writes)).map(
    (name) => ({
      id: `command ${name}`,
      title: COMMANDS[name].title,
      icon: ChevronRight,
      caps: keyCapsOf(name),
      act: () => run(name),
    }),
  );
}

export function workspaceEntry({ directory, isMissing }: RecentWorkspace): Entry {
  return {
    id: `workspace ${directory}`,
    title: fileNameOf(directory),
    place: `${isMissing ? 'Missing' : 'Recent'} workspace ${directory}`,
    icon: FolderOpen,
    act: () => void openRecent(directory),
  };
}

const CONTROLS =
  'main :is(.page-header, .panel-header, .card-header) .button:enabled:not([data-command]), main [role=tab]';

/** The buttons in the screen's headers, and its tabs. They are read from the page, so no screen has to list its own. */
export function entriesOnScreen(listsTabs: boolean): Entry[] {
  return [...document.querySelectorAll<HTMLElement>(CONTROLS)]
    .filter((control) => listsTabs || control.role !== 'tab')
    .map((control, index) => ({
      id: `control ${index}`,
      title: control.ariaLabel ?? control.textContent,
      place: control.role === 'tab' ? 'Tab' : (control.closest('.card')?.ariaLabel ?? undefined),
      icon: MousePointerClick,
      // The page takes no click until the palette has gone.
      act: () => void setTimeout(() => control.click()),
    }));
}

/** Those that hold every word, and first those whose title starts with the search. */
export function matching(entries: Entry[], search: string): Entry[] {
  const typed = search.trim().toLowerCase();
  const leads = ({ title }: Entry): number => Number(title.toLowerCase().startsWith(typed));
  return entries
    .filter(({ title, place = '' }) =>
      typed.split(/\s+/).every((word) => `${title} ${place}`.toLowerCase().includes(word)),
    )
    .sort((one, other) => leads(other) - leads(one));
}
