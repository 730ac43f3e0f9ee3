import { Sunrise } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

export const today: Screen<'today', never> = {
  id: 'today',
  title: 'Today',
  place: { icon: Sunrise, letter: 'T' },
  openTo: { role: 'forecaster' },
  load: async () => (await import('./TodayScreen.tsx')).TodayScreen,
};
