import type { Screen } from '../../components/Screen.tsx';

declare module '../../state/address.ts' {
  interface Places {
    event: string;
  }
}

export const event: Screen = {
  id: 'event',
  title: 'Event',
  place: { under: 'events' },
  load: async () => (await import('./EventScreen.tsx')).EventScreen,
};
