import type { Consistency, EventStructure, Structure } from '../../contract/analysis.ts';
import { splitEventKey } from '../../model/event-key.ts';
import { countOf } from '../../model/format.ts';
import { SUM_TOLERANCE } from '../../scoring/consistency.ts';
import type { DataTable } from '../tables.ts';
import { count, estimate, figure, makeSheet, type Sheet, smallMark } from './sheet.ts';

export const STRUCTURES: Record<Structure, string> = {
  exclusive: 'Exclusive',
  nested: 'Nested',
  independent: 'Neither',
};

export const BASES: Record<NonNullable<EventStructure['basis']>, string> = {
  user: 'Your correction',
  venue: 'The event’s terms',
  strikes: 'The venue’s strikes',
  labels: 'Proposed from labels',
  outcomes: 'Proposed from outcomes',
};

export function consistencySheet({ rows }: Consistency): Sheet {
  const notes = [
    'A structure proposed from labels or outcomes can be wrong: a lone winner may be chance, and a file may list only some of an event’s markets.',
  ];
  return makeSheet(
    { title: 'Logical consistency', notes },
    rows,
    (row) => ({
      row,
      part: { kind: 'inconsistent' },
      marks: [
        ...(['exclusive', 'nested'] as const).flatMap((check) =>
          smallMark(row[check]?.events).map((mark) => `${check}: ${mark}`),
        ),
        ...(row.unchecked > 0 ? [`${countOf(row.unchecked, 'round')} not checkable`] : []),
      ],
    }),
    [
      count({
        header: 'Exclusive events',
        meaning: 'Events with exactly one winner, in which it gave every market a probability.',
        value: (row) => row.exclusive?.events ?? 0,
      }),
      estimate({
        header: 'Sums to 1',
        meaning: `The share of those in which its probabilities sum to 1, within ${SUM_TOLERANCE}. Higher is better.`,
        of: (row) => row.exclusive,
      }),
      figure({
        header: 'Mean sum',
        meaning: 'What its probabilities add up to on average in those events.',
        value: (row) => row.meanSum,
      }),
      count({
        header: 'Nested events',
        meaning: 'Events with a chain in which each market implies the next, such as “under 5”, “under 10”.',
        value: (row) => row.nested?.events ?? 0,
      }),
      estimate({
        header: 'In order',
        meaning: 'The share of adjacent pairs along a chain in which the probability does not fall. Higher is better.',
        of: (row) => row.nested,
      }),
      count({
        header: 'Proposed',
        meaning: 'How many of these events have a structure that is only proposed.',
        value: (row) => row.proposed,
      }),
    ],
  );
}

export function structureTable(structures: EventStructure[]): DataTable<EventStructure> {
  return {
    title: 'Structure of events',
    columns: [
      { header: 'Event', value: ({ event }) => splitEventKey(event).outsideId },
      { header: 'Title', value: ({ title }) => title },
      { header: 'Markets', value: ({ markets }) => markets },
      { header: 'Structure', value: ({ structure }) => structure && STRUCTURES[structure] },
      { header: 'Taken from', value: ({ basis }) => basis && BASES[basis] },
    ],
    rows: structures,
  };
}
