import { CalendarClock } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

const tabs = { schedules: 'Schedules', entrants: 'Entrants', publishing: 'Publishing' };

export const arenas: Screen<'arenas', keyof typeof tabs> = {
  id: 'arenas',
  title: 'Arenas',
  place: { icon: CalendarClock, letter: 'A' },
  tabs,
  openTo: { role: 'reader', tabs: [] },
  load: async () => (await import('./ArenasScreen.tsx')).ArenasScreen,
};
