import { create } from 'zustand';

/** The dialogs that can be opened from anywhere. */
interface Overlays {
  dialog: 'palette' | 'shortcuts' | 'download' | 'link' | 'challenge' | null;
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

export function queueImports(paths: string[]): void {
  useOverlays.setState(({ importQueue }) => ({ importQueue: [...new Set([...importQueue, ...paths])] }));
}
