import { Settings } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

declare module '../../state/address.ts' {
  interface Places {
    settings: keyof typeof tabs;
  }
}

const tabs = {
  forecasters: 'Forecasters',
  prompts: 'Prompts',
  sources: 'Sources',
  challenges: 'Challenges',
  workspace: 'Workspace',
};

export const settings: Screen = {
  id: 'settings',
  title: 'Settings',
  place: { icon: Settings, letter: 'S' },
  tabs,
  load: async () => (await import('./SettingsScreen.tsx')).SettingsScreen,
};
