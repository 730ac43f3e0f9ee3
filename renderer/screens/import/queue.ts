import { useOverlays } from '../../state/overlays.ts';

/** Files that have had their second turn, so that two which both wait cannot swap places for ever. */
const postponed = new Set<string>();

function setQueue(importQueue: string[]): void {
  for (const path of postponed) if (!importQueue.includes(path)) postponed.delete(path);
  useOverlays.setState({ importQueue });
}

export function nextFile(): void {
  setQueue(useOverlays.getState().importQueue.slice(1));
}

export function cancelFiles(): void {
  setQueue([]);
}

/** Puts a file behind the others, one of which may be what it waits for. False if it stays in front. */
export function postpone(path: string): boolean {
  const others = useOverlays.getState().importQueue.filter((other) => other !== path);
  if (others.length === 0 || postponed.has(path)) return false;
  postponed.add(path);
  setQueue([...others, path]);
  return true;
}
