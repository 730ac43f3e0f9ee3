import type { CSSProperties, ReactElement } from 'react';
import { Swatch } from '../components/Forecaster.tsx';
import { barOf, type Dot, type DotRow, type Scale } from './dot-plot.ts';

function place({ min, max }: Scale, value: number): string {
  return `${((value - min) / (max - min)) * 100}%`;
}

function stretch(scale: Scale, [low, high]: readonly [number, number]): CSSProperties {
  return { left: place(scale, low), right: `calc(100% - ${place(scale, high)})` };
}

export function StripAxis({ scale, label }: { scale: Scale; label: string }): ReactElement {
  return (
    <div className="strip axis">
      <span className="visually-hidden">{label}</span>
      {scale.ticks.map((tick) => (
        <span key={tick} className="label" style={{ left: place(scale, tick) }} aria-hidden>
          {scale.format(tick)}
        </span>
      ))}
    </div>
  );
}

interface Props {
  row: DotRow;
  scale: Scale;
  describe: (dot: Dot) => string;
  onDot?: (dot: Dot) => void;
}

/** A picture of numbers that stand beside it in the same table row, so it is hidden from screen readers. */
export function Strip({ row: { band, intervals, tick, dots }, scale, describe, onDot }: Props): ReactElement {
  // Dots are fanned out a little, so that forecasters who agree do not hide one another.
  const fan = Math.min(9, 18 / Math.max(1, dots.length - 1));
  return (
    <div className="strip" aria-hidden>
      {scale.ticks.map((at) => (
        <span key={at} className={at === scale.zero ? 'rule zero' : 'rule'} style={{ left: place(scale, at) }} />
      ))}
      {band && <span className="band" style={stretch(scale, band)} />}
      {intervals?.map((range, index) => (
        <span
          key={index}
          className="band"
          style={{ ...stretch(scale, range), ...barOf(index, intervals.length), background: dots[0]?.marker.colour }}
        />
      ))}
      {tick !== null && <span className="price" style={{ left: place(scale, tick) }} />}
      {dots.map((dot, index) => (
        <button
          key={dot.id}
          type="button"
          tabIndex={-1}
          className="dot"
          title={describe(dot)}
          style={{ left: place(scale, dot.value), marginTop: (index - (dots.length - 1) / 2) * fan }}
          onClick={() => onDot?.(dot)}
        >
          <Swatch marker={dot.marker} />
        </button>
      ))}
    </div>
  );
}
