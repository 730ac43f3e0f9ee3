import { ScrollText } from 'lucide-react';
import type { Screen } from '../../components/Screen.tsx';

declare module '../../state/address.ts' {
  interface Places {
    claims: keyof typeof tabs;
  }
}

const tabs = {
  claims: 'Claims',
  exposure: 'Exposure',
  drift: 'Drift',
  positions: 'Positions',
  verification: 'Verification',
};

export const claims: Screen = {
  id: 'claims',
  title: 'Claims',
  place: { icon: ScrollText, letter: 'C' },
  tabs,
  load: async () => (await import('./ClaimsScreen.tsx')).ClaimsScreen,
};
