import { Sunrise } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

declare module '../../state/address.ts' {
  interface Places {
    today: never;
  }
}

export const today: Screen = {
  id: 'today',
  title: 'Today',
  place: { icon: Sunrise, letter: 'T' },
  load: async () => (await import('./TodayScreen.tsx')).TodayScreen,
};
