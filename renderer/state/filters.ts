import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { EventQuery } from '../../shared/contract/events.ts';
import { type ScoreSettings, scoreSettings } from '../../shared/contract/scores.ts';

type EventFilter = Pick<EventQuery, 'search' | 'status' | 'category' | 'venue' | 'sort' | 'reverse'>;

interface Filters {
  /** The public key of the workspace that these filters belong to. */
  workspace: string | null;
  events: EventFilter;
  scores: ScoreSettings;
  setEvents: (changes: Partial<EventFilter>) => void;
  setScores: (changes: Partial<ScoreSettings>) => void;
  resetFor: (workspace: string) => void;
}

const INITIAL: Pick<Filters, 'events' | 'scores'> = {
  events: { search: '', sort: 'close', reverse: false },
  scores: scoreSettings.parse({}),
};

export const useFilters = create<Filters>()(
  persist(
    (set) => ({
      workspace: null,
      ...INITIAL,
      setEvents: (changes) => set(({ events }) => ({ events: { ...events, ...changes } })),
      setScores: (changes) => set(({ scores }) => ({ scores: { ...scores, ...changes } })),
      resetFor: (workspace) => set({ workspace, ...INITIAL }),
    }),
    { name: 'filters' },
  ),
);
