import { scaleLinear } from 'd3-scale';
import { type ReactElement, type SVGProps, useState } from 'react';
import { formatQuantity, formatSigned } from '../../shared/model/format.ts';
import { barOf, type Dot, type DotRow, type Scale } from './dot-plot.ts';
import { SHAPE_PATHS } from './looks.ts';
import { QUANTITY } from './TimelinePlot.tsx';

/** From 0 to 100%, or to less where every value is small, so that a field of long shots does not huddle at the edge. */
export function probabilityScale(highest: number): Scale {
  const max = [0.2, 0.4, 0.6, 0.8].find((limit) => highest <= limit) ?? 1;
  return {
    min: 0,
    max,
    ticks: [0, 1, 2, 3, 4].map((step) => (step * max) / 4),
    format: (value) => `${Math.round(value * 100)}%`,
  };
}

/** Round numbers around all the values. */
export function quantityScale(values: number[]): Scale {
  const line = scaleLinear()
    .domain(QUANTITY.around(Math.min(...values), Math.max(...values)))
    .nice(4);
  const [min = 0, max = 1] = line.domain();
  return { min, max, ticks: line.ticks(4), format: formatQuantity };
}

/** The same reach on both sides of zero. */
export function differenceScale(values: number[]): Scale {
  const widest = Math.max(...values.map(Math.abs), 0);
  const max =
    [0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5].find((limit) => widest <= limit) ?? 1;
  return { min: -max, max, ticks: [-max, 0, max], zero: 0, format: (value) => formatSigned(value, max < 0.01 ? 3 : 2) };
}

function place({ min, max }: Scale, value: number): string {
  return `${((value - min) / (max - min)) * 100}%`;
}

interface BarProps extends Pick<SVGProps<SVGRectElement>, 'className' | 'fill' | 'opacity'> {
  scale: Scale;
  range: readonly [number, number];
  height: number;
}

function Bar({ scale, range: [low, high], height, ...look }: BarProps): ReactElement {
  const width = place(scale, scale.min + high - low);
  return <rect x={place(scale, low)} y={-height / 2} width={width} height={height} rx={3} {...look} />;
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

/**
 * A picture of numbers that stand beside it in the same table row, so it is hidden from screen readers. It is one SVG,
 * since hundreds of dots as positioned boxes are slow to lay out and paint.
 */
export function Strip({ row: { band, intervals = [], tick, dots }, scale, describe, onDot }: Props): ReactElement {
  const [hovered, setHovered] = useState<string>();
  // Dots are fanned out a little, so that forecasters who agree do not hide one another.
  const fan = Math.min(9, 18 / Math.max(1, dots.length - 1));
  const upright = (at: number, reach: number, className: string): ReactElement => (
    <line key={at} className={className} x1={place(scale, at)} x2={place(scale, at)} y1={-reach} y2={reach} />
  );
  return (
    <div className="strip" aria-hidden>
      <svg className={dots.length > 8 ? 'crowded' : undefined}>
        {scale.ticks.map((at) => (at === scale.zero ? upright(at, 22, 'zero') : upright(at, 18, 'rule')))}
        {band && <Bar className="band" scale={scale} range={band} height={16} />}
        {intervals.map((range, index) => (
          <Bar
            key={index}
            scale={scale}
            range={range}
            fill={dots[0]?.marker.colour}
            {...barOf(index, intervals.length)}
          />
        ))}
        {tick !== null && upright(tick, 15, 'price')}
        {dots.map((dot, index) => (
          <path
            key={dot.id}
            d={SHAPE_PATHS[dot.marker.shape]}
            fill={dot.marker.colour}
            style={{ translate: `${place(scale, dot.value)} ${(index - (dots.length - 1) / 2) * fan}px` }}
            onPointerEnter={() => setHovered(dot.id)}
            onClick={() => onDot?.(dot)}
          >
            {hovered === dot.id && <title>{describe(dot)}</title>}
          </path>
        ))}
      </svg>
    </div>
  );
}
