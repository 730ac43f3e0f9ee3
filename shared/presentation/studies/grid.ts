import type { ArmResults, GridCell, MovedEvent } from '../../contract/studies.ts';
import { countOf, formatCount, formatFixed, formatUsd } from '../../model/format.ts';
import type { Column, DataTable } from '../tables.ts';
import { INTERVALS, type StudyRow, type StudyTable } from './tables.ts';

/** A study's arms have the same names for every forecaster. */
export function cellName({ kind }: ArmResults, { label, arm, mayHaveKnown }: GridCell): string {
  return `${kind === 'experiment' ? arm : `${label}: ${arm}`}${mayHaveKnown ? ' (may have known)' : ''}`;
}

function lossColumn({ loss: header }: ArmResults): Column<GridCell> {
  const meaning = 'Lower is better. Every row is scored on the same events.';
  return { header, meaning, digits: 4, value: ({ loss }) => loss?.mean, interval: ({ loss }) => loss?.interval };
}

function sameEventsNotes({ grid, sampled }: ArmResults): string[] {
  const events = grid.find(({ loss }) => loss)?.loss?.events;
  if (events === undefined) return ['No event has a score from every arm yet.'];
  const provenances = [...new Set(grid.flatMap(({ provenance }) => provenance ?? []))].join(' and ');
  const part = ` of ${formatCount(sampled)}, so that none gains by a missing answer`;
  return [
    `Every arm is scored on the same ${countOf(events, 'event')}${events < sampled ? part : ''} (${provenances}).`,
    ...(grid.some(({ loss }) => !loss) ? ['An arm with under half as many answers as another has no score.'] : []),
  ];
}

type GridRow = GridCell & StudyRow;

export function gridTable(results: ArmResults): StudyTable<GridRow> {
  const { name, loss, grid, market, sampled, caveats } = results;
  const varies = (field: 'prompt' | 'context'): boolean => new Set(grid.flatMap((cell) => cell[field] ?? [])).size > 1;
  const [hasPrompts, hasContexts] = [varies('prompt'), varies('context')];
  const wayOf = ({ prompt, context, label }: GridCell): string =>
    [hasPrompts && (prompt ?? 'its own prompt'), hasContexts && `context ${context}`].filter(Boolean).join(', ') ||
    label;
  const leaks: Column<GridRow> = {
    header: 'Note',
    value: ({ mayHaveKnown }) => (mayHaveKnown ? 'may have known' : ''),
  };
  return {
    title: `${name}: ${loss} by forecaster, prompt and context`,
    notes: [
      ...sameEventsNotes(results),
      ...(market ? [`The market’s ${loss} on them is ${formatFixed(market.mean, 4)}.`] : []),
      INTERVALS,
      ...caveats,
    ],
    rows: grid.map((cell) => ({ ...cell, category: null, arms: [cell.arm] })),
    columns: [
      { header: 'Provenance', value: ({ provenance }) => provenance },
      { header: 'Forecaster', value: ({ label }) => label },
      { header: 'Prompt', value: ({ prompt }) => prompt, text: ({ prompt }) => prompt ?? 'its own' },
      { header: 'Context', value: ({ context }) => context },
      {
        header: 'Answered',
        meaning: 'Events of the sample that it answered in full.',
        value: ({ answered }) => answered,
        text: ({ answered }) => `${formatCount(answered)} of ${formatCount(sampled)}`,
      },
      lossColumn(results),
      ...(grid.some(({ mayHaveKnown }) => mayHaveKnown) ? [leaks] : []),
    ],
    pointsOf: (row) => {
      if (!row.loss) return [];
      return market
        ? [
            [wayOf(row), row.loss],
            ['market', market],
          ]
        : [[wayOf(row), row.loss]];
    },
    measures: 'Way of asking',
    valueAxis: `${loss} (lower is better)`,
  };
}

/** One answer often costs too little to read. */
export const PRICED_ANSWERS = 1000;
export const COST_HEADER = `Cost of ${formatCount(PRICED_ANSWERS)} answers`;

export function costTable(results: ArmResults): DataTable<GridCell> {
  const rows = results.grid.filter(({ answered }) => answered > 0);
  const usdOf = ({ costUsd }: GridCell): number | null => (costUsd === null ? null : costUsd * PRICED_ANSWERS);
  const notes: [string, boolean][] = [
    ['Cost is that of model calls, tools and failures, whichever run paid for them.', true],
    [
      'An unknown cost is not drawn. It comes of a call with no price, or of an outside agent that reports none.',
      rows.some(({ costUsd }) => costUsd === null),
    ],
    [
      '“About” marks a call counted at its worst case, or a cost that an outside agent reported itself.',
      rows.some(({ isCostAssumed }) => isCostAssumed),
    ],
  ];
  return {
    title: 'Accuracy against cost',
    notes: [...sameEventsNotes(results), ...notes.flatMap(([note, applies]) => (applies ? note : []))],
    rows,
    columns: [
      { header: 'Arm', value: (cell) => cellName(results, cell) },
      lossColumn(results),
      {
        header: COST_HEADER,
        right: true,
        value: usdOf,
        text: (cell) => `${cell.isCostAssumed ? 'about ' : ''}${formatUsd(usdOf(cell))}`,
      },
    ],
  };
}

export function repeatsTable(results: ArmResults): DataTable<GridCell> {
  const { loss, grid } = results;
  const lossesOf = ({ repeats }: GridCell): number[] => repeats?.losses ?? [];
  return {
    title: 'Spread between repeats',
    notes: [
      `Each repeat’s ${loss}, on the events that all of an arm’s repeats answered. Every other figure is of the first repeat.`,
    ],
    rows: grid.filter(({ repeats }) => repeats),
    columns: [
      { header: 'Arm', value: (cell) => cellName(results, cell) },
      { header: 'Events', value: ({ repeats }) => repeats?.events },
      { header: 'Repeats', value: (cell) => lossesOf(cell).length },
      { header: 'First', digits: 4, value: (cell) => lossesOf(cell)[0] },
      { header: 'Lowest', digits: 4, value: (cell) => Math.min(...lossesOf(cell)) },
      { header: 'Highest', digits: 4, value: (cell) => Math.max(...lossesOf(cell)) },
      {
        header: 'SD',
        meaning: `The standard deviation of the repeats’ ${loss}: how far asking again moves it.`,
        digits: 4,
        value: ({ repeats }) => repeats?.deviation,
      },
    ],
  };
}

function comparisonOf({ kind }: ArmResults, { label, first, second }: MovedEvent): string {
  return `${kind === 'experiment' ? '' : `${label}: `}${first} against ${second}`;
}

/** By the name of each comparison. Any that fails the gate leads. */
export function movedByComparison(results: ArmResults): Map<string, MovedEvent[]> {
  const isOf = (side: string, arm: string): boolean => side === arm || side.startsWith(`${arm} (`);
  const fails = ({ first, second }: MovedEvent): number =>
    Number(
      results.gate?.checks.some(
        (one) => one.status === 'failed' && isOf(first, one.candidate) && isOf(second, one.baseline),
      ),
    );
  const moved = results.gate ? results.moved.toSorted((a, b) => fails(b) - fails(a)) : results.moved;
  return Map.groupBy(moved, (row) => comparisonOf(results, row));
}

/** Of one comparison, or else of all. */
export function movedTable(results: ArmResults, comparison?: string): DataTable<MovedEvent> {
  const named: Column<MovedEvent> = { header: 'Comparison', value: (row) => comparisonOf(results, row) };
  return {
    title: `Events that moved most${comparison === undefined ? '' : `: ${comparison}`}`,
    notes: [
      `Each side’s ${results.loss}, and the first’s minus the second’s. These are the extremes, and no evidence by themselves.`,
    ],
    rows: comparison === undefined ? results.moved : (movedByComparison(results).get(comparison) ?? []),
    columns: [
      ...(comparison === undefined ? [named] : []),
      { header: 'Event', value: ({ title }) => title },
      { header: 'First', digits: 3, value: ({ losses }) => losses[0] },
      { header: 'Second', digits: 3, value: ({ losses }) => losses[1] },
      { header: 'Difference', digits: 3, signed: true, value: ({ losses }) => losses[0] - losses[1] },
    ],
    csvColumns: [
      { header: 'Key', value: ({ event }) => event },
      { header: 'First trace', value: ({ traces }) => traces[0] },
      { header: 'Second trace', value: ({ traces }) => traces[1] },
    ],
  };
}
