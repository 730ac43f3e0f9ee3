import { Settings } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

const tabs = {
  forecasters: 'Forecasters',
  prompts: 'Prompts',
  sources: 'Sources',
  challenges: 'Challenges',
  alerts: 'Alerts',
  connections: 'Connections',
  team: 'Team',
  workspace: 'Workspace',
};

export const settings: Screen<'settings', keyof typeof tabs> = {
  id: 'settings',
  title: 'Settings',
  place: { icon: Settings, letter: 'S' },
  tabs,
  load: async () => (await import('./SettingsScreen.tsx')).SettingsScreen,
};
