import { Rows3 } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

const tabs = {
  list: 'All events',
  tracked: 'Tracked',
  browse: 'Browse',
  replay: 'Replay',
  templates: 'Templates',
  links: 'Links',
  imports: 'Imports',
};

export const events: Screen<'events', keyof typeof tabs> = {
  id: 'events',
  title: 'Events',
  place: { icon: Rows3, letter: 'E' },
  tabs,
  openTo: { role: 'reader', tabs: ['list'] },
  load: async () => (await import('./EventsScreen.tsx')).EventsScreen,
};
