import { CalendarClock } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

declare module '../../state/address.ts' {
  interface Places {
    arenas: keyof typeof tabs;
  }
}

const tabs = { schedules: 'Schedules', entrants: 'Entrants' };

export const arenas: Screen = {
  id: 'arenas',
  title: 'Arenas',
  place: { icon: CalendarClock, letter: 'A' },
  tabs,
  load: async () => (await import('./ArenasScreen.tsx')).ArenasScreen,
};
