import { type ReactElement, useMemo } from 'react';
import { create } from 'zustand';
import { toggled } from '../components/Fields.tsx';
import type { Figure } from './figure.ts';
import { type Look, SHAPE_PATHS } from './looks.ts';
import type { SeriesFigure } from './series.ts';

/** Shared by every chart, so that a few forecasters can be followed from one analysis to the next. */
const usePicks = create<{ ids: string[] }>(() => ({ ids: [] }));

function pickedIn(looks: Look[], ids: string[]): Look[] {
  return looks.filter(({ id }) => ids.includes(id));
}

/** The chart with the series that are picked in its legend, or with all where none is. */
export function useDrawn(figure: SeriesFigure): Figure & { looks: Look[] } {
  const { ids } = usePicks();
  return useMemo(() => {
    const picked = pickedIn(figure.looks, ids);
    const looks = picked.length > 0 ? picked : figure.looks;
    return { ...figure.draw(looks), looks };
  }, [figure, ids]);
}

export function Legend({ figure: { looks, marks } }: { figure: SeriesFigure }): ReactElement {
  const { ids } = usePicks();
  const hasLines = marks !== 'points';
  const hasPicks = pickedIn(looks, ids).length > 0;
  return (
    <div className="series-legend row" role="group" aria-label="Series to draw">
      {looks.map(({ id, name, colour, shape, dash }) => (
        <button
          key={id}
          type="button"
          aria-pressed={ids.includes(id)}
          onClick={() => usePicks.setState({ ids: toggled(ids, id, !ids.includes(id)) })}
        >
          <svg viewBox={hasLines ? '-10 0 30 10' : '0 0 10 10'} width={hasLines ? 27 : 9} height={9} aria-hidden>
            {hasLines && <path d="M-10 5H20" stroke={colour} strokeWidth={1.75} strokeDasharray={dash.join(' ')} />}
            {marks !== 'lines' && <path d={SHAPE_PATHS[shape]} fill={colour} />}
          </svg>
          <span className="clip">{name}</span>
        </button>
      ))}
      {hasPicks ? (
        <button type="button" className="link" onClick={() => usePicks.setState({ ids: [] })}>
          Show all
        </button>
      ) : (
        looks.length > 2 && <span className="muted">Click a name to draw it alone</span>
      )}
    </div>
  );
}
