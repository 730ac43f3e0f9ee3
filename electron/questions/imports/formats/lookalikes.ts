import { type Notes, quoted } from '../notes.ts';
import type { StagedFile } from './format.ts';

/** Leaves out what a keyboard or autocorrect changes unasked. */
function likenessOf(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['"‘’“”]|\.$/g, '')
    .replace(/[–—]/g, '-');
}

function warnOfLookalikes(notes: Notes, kind: string, named: Iterable<[name: string, at: { row: number }]>): void {
  const first = new Map<string, string>();
  for (const [name, { row }] of named) {
    const key = likenessOf(name);
    const other = first.get(key);
    if (other === undefined) first.set(key, name);
    else notes.warnings.add(`${quoted(name)} and ${quoted(other)} look alike, but count as two ${kind}.`, { row });
  }
}

export function checkNames({ events, notes }: Pick<StagedFile, 'events' | 'notes'>): void {
  const forecasters = new Map<string, { row: number }>();
  for (const event of events) {
    warnOfLookalikes(notes, 'markets', event.markets);
    for (const [name, forecast] of event.rounds.values().flatMap(({ forecasts }) => forecasts)) {
      if (!forecasters.has(name)) forecasters.set(name, forecast);
    }
  }
  warnOfLookalikes(notes, 'forecasters', forecasters);
  warnOfLookalikes(
    notes,
    'events',
    events.map((event) => [event.id, event]),
  );
}
