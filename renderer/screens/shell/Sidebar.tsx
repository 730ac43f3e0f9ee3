import { useQuery } from '@tanstack/react-query';
import { ChevronsUpDown, Plus, UserRound } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, Header, Menu, MenuItem, MenuSection, MenuTrigger, Popover } from 'react-aria-components';
import type { WorkspaceInfo } from '../../../shared/contract/workspace.ts';
import { fileNameOf } from '../../../shared/model/files.ts';
import { countOf } from '../../../shared/model/format.ts';
import type { Teammate } from '../../../shared/model/role.ts';
import { type CommandName, COMMANDS } from '../../../shared/presentation/commands.ts';
import { ROLES } from '../../../shared/presentation/role-words.ts';
import { Badge } from '../../components/Badge.tsx';
import { Writes } from '../../components/Button.tsx';
import { openRecent, useOtherWorkspaces } from '../../state/actions.ts';
import { api } from '../../state/api.ts';
import { COMMAND_NAMES, run } from '../../state/commands.ts';
import { go, useNavigation } from '../../state/navigation.ts';
import { keyCapsOf } from './input.tsx';
import { offeredScreens, sectionOf } from './screens.tsx';

const OFFERED: CommandName[] = ['openWorkspace', 'openDemo', 'showFolder'];

function Choices({ isDemo }: { isDemo: boolean }): ReactElement {
  const others = useOtherWorkspaces();
  const offered = OFFERED.filter((name) => COMMAND_NAMES.includes(name) && !(isDemo && name === 'openDemo'));
  return (
    <Menu className="menu">
      {others.length > 0 && (
        <MenuSection id="recent">
          <Header className="menu-heading">Recent workspaces</Header>
          {others.map(({ directory, isMissing }) => (
            <MenuItem
              key={directory}
              id={directory}
              className="menu-item"
              textValue={fileNameOf(directory)}
              onAction={() => void openRecent(directory)}
            >
              <span className="grow two-lines">
                <span className="clip">{fileNameOf(directory)}</span>
                <span className="clip where">{directory}</span>
              </span>
              {isMissing && <Badge tone="warn">Missing</Badge>}
            </MenuItem>
          ))}
        </MenuSection>
      )}
      <MenuSection id="actions" aria-label="Actions">
        {offered.map((name) => (
          <MenuItem key={name} id={name} className="menu-item" onAction={() => run(name)}>
            {COMMANDS[name].title}
          </MenuItem>
        ))}
        <MenuItem id="settings" className="menu-item" onAction={() => go({ screen: 'settings', tab: 'workspace' })}>
          Workspace settings
        </MenuItem>
      </MenuSection>
    </Menu>
  );
}

/** Names the workspace on screen, and leads to the others. */
function Switcher({ workspace }: { workspace: WorkspaceInfo }): ReactElement {
  const bundle = useQuery(api.bundles.opened.queryOptions({ enabled: workspace.isBundle })).data;
  const path = workspace.isBundle ? (bundle?.path ?? 'Bundle') : workspace.directory;
  const name = workspace.isDemo ? 'Demo' : fileNameOf(path);
  return (
    <MenuTrigger>
      <Button className="place row switcher">
        <span className="grow two-lines" title={path}>
          <span className="clip">
            <span className="visually-hidden">Workspace: </span>
            {name}
          </span>
          <span className="clip muted small numeric">{countOf(workspace.entries, 'entry', 'entries')}</span>
        </span>
        <ChevronsUpDown aria-hidden />
      </Button>
      <Popover className="popover" placement="top start" offset={4}>
        <Choices isDemo={workspace.isDemo} />
      </Popover>
    </MenuTrigger>
  );
}

function SignedIn({ name, role }: Teammate): ReactElement {
  return (
    <section className="place row switcher signed-in" aria-label="Signed in as" title={ROLES[role].may}>
      <UserRound aria-hidden />
      <span className="grow two-lines">
        <span className="clip">{name}</span>
        <span className="clip muted small">{ROLES[role].title}</span>
      </span>
    </section>
  );
}

export function Sidebar({ workspace }: { workspace: WorkspaceInfo }): ReactElement {
  const current = useNavigation(({ route }) => sectionOf(route));
  return (
    <aside className="sidebar">
      <div className="brand row">
        <img src="icon.svg" alt="" width={22} height={22} />
        Reckoner
      </div>
      <Writes by="forecaster">
        <button
          type="button"
          className="place row new-question"
          title={keyCapsOf('newQuestion').join('+')}
          onClick={() => run('newQuestion')}
        >
          <Plus aria-hidden />
          <span className="grow">New question</span>
        </button>
      </Writes>
      <nav aria-label="Screens">
        {offeredScreens().map(({ id, title, icon: Icon, Activity }) => (
          <button
            key={id}
            type="button"
            className="place row"
            aria-current={id === current ? 'page' : undefined}
            onClick={() => go({ screen: id })}
          >
            <Icon aria-hidden />
            <span className="grow">{title}</span>
            {Activity && <Activity />}
          </button>
        ))}
      </nav>
      {workspace.teammate ? <SignedIn {...workspace.teammate} /> : <Switcher workspace={workspace} />}
    </aside>
  );
}
