import type { ImportReport } from '../../shared/contract/imports.ts';
import { countOf } from '../../shared/model/format.ts';
import { useOverlays } from './overlays.ts';
import { toast } from './toasts.ts';

/** Files that have had their second turn, so that two which both wait cannot swap places for ever. */
const postponed = new Set<string>();

/** Told of together at the end, since a toast would cover the next file's buttons. */
const imported: ImportReport[] = [];

function announce(reports: ImportReport[]): void {
  const [first] = reports;
  if (!first) return;
  const added = (['event', 'forecast', 'outcome'] as const).flatMap((noun) => {
    const count = reports.reduce((sum, { counts }) => sum + counts[`${noun}s`].added, 0);
    return count > 0 ? countOf(count, `new ${noun}`) : [];
  });
  const files = reports.length > 1 ? countOf(reports.length, 'file') : first.file;
  toast(`Imported ${files}${added.length > 0 ? `: ${added.join(', ')}` : ''}.`);
}

function setQueue(importQueue: string[]): void {
  for (const path of postponed) if (!importQueue.includes(path)) postponed.delete(path);
  useOverlays.setState({ importQueue });
  if (importQueue.length === 0) announce(imported.splice(0));
}

export function nextFile(): void {
  setQueue(useOverlays.getState().importQueue.slice(1));
}

export function finishFile(report: ImportReport): void {
  imported.push(report);
  nextFile();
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
