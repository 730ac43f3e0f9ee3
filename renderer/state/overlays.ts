import type { ReactElement } from 'react';
import { create } from 'zustand';
import { useNavigation } from './navigation.ts';

/** The dialogs that can be opened from anywhere. */
interface Overlays {
  /** One of the shell's by name, or one that a screen has made. */
  dialog: 'palette' | 'shortcuts' | 'download' | 'link' | 'challenge' | ReactElement | null;
  /** Files that wait to be previewed and imported, the first one on screen. */
  importQueue: string[];
  /** The files that the user chose as bundles, whatever their names. */
  bundles: string[];
}

export const useOverlays = create<Overlays>(() => ({ dialog: null, importQueue: [], bundles: [] }));

export function showDialog(dialog: Overlays['dialog']): void {
  useOverlays.setState({ dialog });
}

export function closeDialog(): void {
  showDialog(null);
}

// A screen's dialog goes with its screen.
useNavigation.subscribe(({ route }, before) => {
  if (route !== before.route && typeof useOverlays.getState().dialog === 'object') closeDialog();
});

export function queueImports(paths: string[]): void {
  useOverlays.setState(({ importQueue }) => ({ importQueue: [...new Set([...importQueue, ...paths])] }));
}
