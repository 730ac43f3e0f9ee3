import { Rows3 } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

declare module '../../state/address.ts' {
  interface Places {
    events: keyof typeof tabs;
  }
}

const tabs = {
  list: 'All events',
  tracked: 'Tracked',
  browse: 'Browse',
  templates: 'Templates',
};

export const events: Screen = {
  id: 'events',
  title: 'Events',
  place: { icon: Rows3, letter: 'E' },
  tabs,
  load: async () => (await import('./EventsScreen.tsx')).EventsScreen,
};
