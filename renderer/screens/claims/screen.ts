import { ScrollText } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

const tabs = {
  claims: 'Claims',
  exposure: 'Exposure',
  drift: 'Drift',
  positions: 'Positions',
};

export const claims: Screen<'claims', keyof typeof tabs> = {
  id: 'claims',
  title: 'Claims',
  place: { icon: ScrollText, letter: 'C' },
  tabs,
  openTo: { role: 'forecaster' },
  load: async () => (await import('./ClaimsScreen.tsx')).ClaimsScreen,
};
