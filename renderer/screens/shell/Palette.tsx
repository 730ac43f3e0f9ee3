import { keepPreviousData, useQuery } from '@tanstack/react-query';
import {
  FileUp,
  FlaskConical,
  FolderOpen,
  type LucideIcon,
  Moon,
  Package,
  Rows3,
  ShieldCheck,
  Stamp,
  Sun,
} from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Autocomplete, Dialog, Input, Menu, MenuItem, Modal, ModalOverlay, TextField } from 'react-aria-components';
import { chooseWorkspace, importFiles, openDemo, verifyBundle } from '../../state/actions.ts';
import { api } from '../../state/api.ts';
import { desktop } from '../../state/host.ts';
import { go } from '../../state/navigation.ts';
import { useOverlays } from '../../state/overlays.ts';
import { usePreferences } from '../../state/preferences.ts';
import { PLACES } from './screens.tsx';

interface Command {
  id: string;
  title: string;
  icon: LucideIcon;
  act: () => void;
}

function command(title: string, icon: LucideIcon, act: () => void): Command {
  return { id: title, title, icon, act };
}

const COMMANDS = [
  ...PLACES.map(({ title, icon, route }) => command(title, icon, () => go(route))),
  command('Import a file…', FileUp, importFiles),
  command('Take a checkpoint…', Stamp, () => go({ screen: 'sharing', tab: 'checkpoints' })),
  command('Export a bundle or report…', Package, () => go({ screen: 'sharing', tab: 'export' })),
  command('Verify, open or merge a bundle…', ShieldCheck, verifyBundle),
  ...(desktop ? [command('Open a workspace…', FolderOpen, chooseWorkspace)] : []),
  command('Open the demo', FlaskConical, openDemo),
  command('Light theme', Sun, () => usePreferences.setState({ theme: 'light' })),
  command('Dark theme', Moon, () => usePreferences.setState({ theme: 'dark' })),
];

function close(): void {
  useOverlays.setState({ isPaletteOpen: false });
}

export function Palette(): ReactElement {
  const [search, setSearch] = useState('');
  const words = search.trim().toLowerCase();
  const found = useQuery(
    api.events.find.queryOptions({ input: { search }, enabled: words !== '', placeholderData: keepPreviousData }),
  );
  const events = (words === '' ? [] : (found.data ?? [])).map(({ key, title }) => ({
    ...command(title, Rows3, () => go({ screen: 'event', event: key })),
    id: key,
  }));
  const items = [...COMMANDS.filter(({ title }) => title.toLowerCase().includes(words)), ...events];
  return (
    <ModalOverlay className="backdrop" isOpen isDismissable onOpenChange={close}>
      <Modal className="modal palette">
        <Dialog className="dialog" aria-label="Command palette">
          <Autocomplete inputValue={search} onInputChange={setSearch}>
            <TextField aria-label="Screen, action or event" autoFocus maxLength={500}>
              <Input placeholder="Go to a screen or an event, or run an action" />
            </TextField>
            <Menu
              className="menu"
              aria-label="Matches"
              items={items}
              onAction={close}
              renderEmptyState={() => <p className="menu-item muted">Nothing matches.</p>}
            >
              {({ title, icon: Icon, act }) => (
                <MenuItem className="menu-item" textValue={title} onAction={act}>
                  <Icon aria-hidden />
                  <span className="clip">{title}</span>
                </MenuItem>
              )}
            </Menu>
          </Autocomplete>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
