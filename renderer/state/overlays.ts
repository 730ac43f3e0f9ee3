import { create } from 'zustand';

/** The dialogs that can be opened from anywhere. */
interface Overlays {
  isPaletteOpen: boolean;
  /** Files that wait to be previewed and imported, the first one on screen. */
  importQueue: string[];
  /** The files that the user chose as bundles, whatever their names. */
  bundles: string[];
}

export const useOverlays = create<Overlays>(() => ({ isPaletteOpen: false, importQueue: [], bundles: [] }));

export function queueImports(paths: string[]): void {
  useOverlays.setState(({ importQueue }) => ({ importQueue: [...new Set([...importQueue, ...paths])] }));
}
