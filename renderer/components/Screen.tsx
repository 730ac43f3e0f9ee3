import type { LucideIcon } from 'lucide-react';
import type { ComponentType, ReactElement, ReactNode } from 'react';
import { hasRole, type Role, type Teammate } from '../../shared/model/role.ts';
import type { Places, Route } from '../state/address.ts';
import { useTeammate } from '../state/api.ts';
import { go } from '../state/navigation.ts';
import { Tabs } from './Layout.tsx';

export interface ScreenProps {
  route: Route;
  screen: Screen;
}

/** What a screen's folder declares in its `screen.ts`. The sidebar, menus, palette, shortcuts and addresses follow. */
export interface Screen<Id extends string = keyof Places, Tab extends string = string> {
  id: Id;
  title: string;
  /** Its place in the sidebar, with the letter that goes there after G; or the screen that it opens from. */
  place: { icon: LucideIcon; letter: string; Activity?: ComponentType } | { under: keyof Places };
  /** Titles by id, in order. */
  tabs?: Record<Tab, string>;
  /** The least role that sees it, and which of its tabs, if not all. Without it, it is for owners. */
  openTo?: { role: Role; tabs?: Tab[] };
  load: () => Promise<ComponentType<ScreenProps>>;
}

/** The titles by id of the tabs that someone may open. */
export function tabsFor(
  who: Teammate | null,
  { tabs = {}, openTo }: Pick<Screen, 'tabs' | 'openTo'>,
): [string, string][] {
  return Object.entries(tabs).filter(([id]) => hasRole(who) || (openTo?.tabs?.includes(id) ?? true));
}

interface ScreenTabsProps<Name extends keyof Places> extends ScreenProps {
  counts?: Partial<Record<Places[Name], number>>;
  panels: Record<Places[Name], ReactNode>;
}

/** The tabs that a screen has declared. The open one is part of the address. */
export function ScreenTabs<Name extends keyof Places>({
  screen,
  route,
  counts,
  panels,
}: ScreenTabsProps<Name>): ReactElement {
  const tabs = tabsFor(useTeammate(), screen).map(([id, title]) => ({
    id,
    title,
    count: counts?.[id as Places[Name]],
    content: panels[id as Places[Name]],
  }));
  const open = (tab: string): void => go({ screen: screen.id, tab } as Route);
  return <Tabs label={screen.title} selected={route.tab} onChange={open} tabs={tabs} />;
}
