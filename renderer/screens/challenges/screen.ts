import type { Screen } from '../../components/Screen.tsx';

declare module '../../state/address.ts' {
  interface Places {
    challenge: never;
  }
}

export const challenge: Screen = {
  id: 'challenge',
  title: 'Challenge',
  place: { under: 'events' },
  load: async () => (await import('./ChallengePage.tsx')).ChallengePage,
};
