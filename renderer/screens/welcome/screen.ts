import type { Screen } from '../../components/Screen.tsx';

declare module '../../state/address.ts' {
  interface Places {
    welcome: never;
  }
}

export const welcome: Screen = {
  id: 'welcome',
  title: 'Getting started',
  place: { under: 'today' },
  load: async () => (await import('./WelcomeScreen.tsx')).WelcomeScreen,
};
