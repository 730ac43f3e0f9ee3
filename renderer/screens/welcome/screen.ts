import type { Screen } from '../../components/Screen.tsx';

export const welcome: Screen<'welcome', never> = {
  id: 'welcome',
  title: 'Getting started',
  place: { under: 'today' },
  load: async () => (await import('./WelcomeScreen.tsx')).WelcomeScreen,
};
