import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChevronRight, FolderOpen, type LucideIcon, MousePointerClick, Rows3 } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useState } from 'react';
import {
  Autocomplete,
  Dialog,
  Header,
  Input,
  Menu,
  MenuItem,
  MenuSection,
  Modal,
  ModalOverlay,
  TextField,
} from 'react-aria-components';
import { fileNameOf } from '../../../shared/model/files.ts';
import { type CommandName, COMMANDS } from '../../../shared/presentation/commands.ts';
import type { RecentWorkspace } from '../../../shared/presentation/desktop.ts';
import { tabsFor } from '../../components/Screen.tsx';
import { openRecent, useOtherWorkspaces } from '../../state/actions.ts';
import type { Route } from '../../state/address.ts';
import { api, useIsReadOnly, workspaceNow } from '../../state/api.ts';
import { offeredCommands, run } from '../../state/commands.ts';
import { go, useNavigation } from '../../state/navigation.ts';
import { closeDialog } from '../../state/overlays.ts';
import { keyCapsOf, Keys } from './input.tsx';
import { offeredScreens } from './screens.tsx';

interface Entry {
  id: string;
  title: string;
  /** Where it is. It is searched too. */
  place?: string;
  icon: LucideIcon;
  caps?: string[];
  act: () => void;
}

const screenEntries = (): Entry[] =>
  offeredScreens().map(({ id: screen, title, icon, letter }) => ({
    id: `screen ${screen}`,
    title,
    icon,
    caps: ['G', letter],
    act: () => go({ screen }),
  }));

const tabEntries = (): Entry[] =>
  offeredScreens().flatMap(({ id: screen, title: place, icon, ...declared }) =>
    tabsFor(workspaceNow()?.teammate ?? null, declared).map(([tab, title]) => ({
      id: `tab ${screen} ${tab}`,
      title,
      place,
      icon,
      act: () => go({ screen, tab } as Route),
    })),
  );

/** The palette is itself the first two, and has the last among its screens. */
const UNLISTED: CommandName[] = ['palette', 'find', 'settings'];

function commandEntries(isReadOnly: boolean): Entry[] {
  return offeredCommands()
    .filter((name) => !UNLISTED.includes(name) && !(isReadOnly && COMMANDS[name].writes))
    .map((name) => ({
      id: `command ${name}`,
      title: COMMANDS[name].title,
      icon: ChevronRight,
      caps: keyCapsOf(name),
      act: () => run(name),
    }));
}

function workspaceEntry({ directory, isMissing }: RecentWorkspace): Entry {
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
function entriesOnScreen(listsTabs: boolean): Entry[] {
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
function matching(entries: Entry[], search: string): Entry[] {
  const typed = search.trim().toLowerCase();
  const leads = ({ title }: Entry): number => Number(title.toLowerCase().startsWith(typed));
  return entries
    .filter(({ title, place = '' }) =>
      typed.split(/\s+/).every((word) => `${title} ${place}`.toLowerCase().includes(word)),
    )
    .sort((one, other) => leads(other) - leads(one));
}

function useEvents(search: string): { events: Entry[]; isSearching: boolean } {
  const isWanted = search.trim() !== '';
  const found = useQuery(
    api.events.find.queryOptions({ input: { search }, enabled: isWanted, placeholderData: keepPreviousData }),
  );
  const events = (isWanted ? (found.data ?? []) : []).map(({ key, title }) => ({
    id: `event ${key}`,
    title,
    icon: Rows3,
    act: () => go({ screen: 'event', id: key }),
  }));
  return { events, isSearching: found.isFetching };
}

function useSections(search: string, events: Entry[]): [title: string, entries: Entry[]][] {
  const shown = useNavigation(({ route }) => route.screen);
  const [onScreen] = useState(() => entriesOnScreen(!offeredScreens().some(({ id, tabs }) => id === shown && tabs)));
  const isReadOnly = useIsReadOnly();
  const workspaces = useOtherWorkspaces().map(workspaceEntry);
  const isBlank = search.trim() === '';
  const sections: [string, Entry[]][] = [
    ['Go to', matching(isBlank ? screenEntries() : [...screenEntries(), ...tabEntries()], search)],
    ['On this screen', matching(onScreen, search)],
    ['Actions', matching(commandEntries(isReadOnly), search)],
    ['Workspaces', matching(workspaces, search)],
    ['Events', events],
  ];
  return sections.filter(([, entries]) => entries.length > 0);
}

function choose({ act }: Entry): void {
  closeDialog();
  act();
}

function Item({ entry }: { entry: Entry }): ReactElement {
  const { id, title, place, icon: Icon, caps } = entry;
  return (
    <MenuItem id={id} className="menu-item" textValue={title} onAction={() => choose(entry)}>
      <Icon aria-hidden />
      <span className="clip">{title}</span>
      <span className="grow clip where">{place}</span>
      {caps && <Keys caps={caps} />}
    </MenuItem>
  );
}

export function Palette(): ReactElement {
  const [search, setSearch] = useState('');
  const { events, isSearching } = useEvents(search);
  const sections = useSections(search, events);

  /** Events arrive after the typing, when the list has nothing marked. Until then they are the last search's. */
  function takeFirst({ key, target, nativeEvent }: KeyboardEvent): void {
    const first = sections[0]?.[1][0];
    const isMarked = target instanceof Element && target.closest('.palette')?.querySelector('.menu-item[data-focused]');
    if (key !== 'Enter' || nativeEvent.isComposing || isMarked || !first) return;
    if (!(isSearching && events.includes(first))) choose(first);
  }

  return (
    <ModalOverlay className="backdrop" isOpen isDismissable onOpenChange={closeDialog}>
      <Modal className="modal palette">
        <Dialog className="dialog" aria-label="Command palette">
          <Autocomplete inputValue={search} onInputChange={setSearch}>
            <TextField aria-label="Screen, action or event" autoFocus maxLength={500}>
              <Input
                role="combobox"
                aria-expanded
                aria-haspopup="menu"
                placeholder="Go to a screen or an event, or run an action"
                onKeyDownCapture={takeFirst}
              />
            </TextField>
            <Menu
              className="menu"
              aria-label="Matches"
              renderEmptyState={() => (
                <p className="menu-item muted">{isSearching ? 'Searching…' : 'Nothing matches. Try fewer words.'}</p>
              )}
            >
              {sections.map(([title, entries]) => (
                <MenuSection key={title} id={title}>
                  <Header className="menu-heading">{title}</Header>
                  {entries.map((entry) => (
                    <Item key={entry.id} entry={entry} />
                  ))}
                </MenuSection>
              ))}
            </Menu>
          </Autocomplete>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
