import type { Screen } from '../../components/Screen.tsx';

export const event: Screen<'event', string> = {
  id: 'event',
  title: 'Event',
  place: { under: 'events' },
  openTo: { role: 'reader' },
  load: async () => (await import('./EventScreen.tsx')).EventScreen,
};
