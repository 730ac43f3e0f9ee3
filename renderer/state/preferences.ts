import { useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Theme } from '../../shared/presentation/desktop.ts';

interface Preferences {
  theme: Theme;
  /** The name that the user last forecast under. */
  ownName: string;
}

export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: 'system', ownName: 'Me' }), { name: 'preferences' }),
);

const systemDark = matchMedia('(prefers-color-scheme: dark)');

// Chromium sends no event for a change that a read of `matches` has already seen, so it is read only once.
let systemIsDark = systemDark.matches;
systemDark.addEventListener('change', ({ matches }) => {
  systemIsDark = matches;
});

function onSystemTheme(listener: () => void): () => void {
  systemDark.addEventListener('change', listener);
  return () => systemDark.removeEventListener('change', listener);
}

export function useIsDark(): boolean {
  const theme = usePreferences((preferences) => preferences.theme);
  const isSystemDark = useSyncExternalStore(onSystemTheme, () => systemIsDark);
  return theme === 'system' ? isSystemDark : theme === 'dark';
}
