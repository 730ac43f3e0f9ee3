import type { EChartsOption, LineSeriesOption } from 'echarts';
import type { RowIdentity } from '../../shared/contract/scores.ts';
import { formatFixed } from '../../shared/format.ts';
import { axisStyle, type Palette } from './figure.ts';
import type { Marker } from './markers.ts';

/** How a row is drawn among others. */
export interface Look {
  id: string;
  name: string;
  colour: string;
  symbol: string;
  dash: 'solid' | 'dashed' | 'dotted';
}

const SYMBOLS = ['circle', 'diamond', 'triangle', 'roundRect'];
const DASHES = ['solid', 'dashed', 'dotted'] as const;

/** Colour follows the forecaster. Symbols differ as well, for its variants and for a page printed in grey. */
export function withLooks<Row extends Pick<RowIdentity, 'row' | 'label' | 'forecaster' | 'forecasterId'>>(
  rows: Row[],
  markerOf: (name: string) => Marker,
): (Row & { look: Look })[] {
  return rows.map((row, index) => {
    const variant = rows.slice(0, index).filter(({ forecaster }) => forecaster === row.forecaster).length;
    const look = {
      id: row.row,
      name: row.label,
      colour: markerOf(row.forecaster).colour,
      symbol: row.forecasterId === 'market' ? 'rect' : (SYMBOLS[index % SYMBOLS.length] ?? 'circle'),
      dash: DASHES[variant % DASHES.length] ?? 'solid',
    };
    return { ...row, look };
  });
}

/** The room that a legend needs at the narrowest that a chart is drawn. */
export function legendHeight(looks: Look[]): number {
  const width = looks.reduce((total, { name }) => total + 44 + 6.5 * name.length, 0);
  return 10 + 22 * Math.ceil(width / 700);
}

export function legendOf(palette: Palette, looks: Look[]): EChartsOption['legend'] {
  const data = looks.map(({ name }) => name);
  return {
    data,
    bottom: 8,
    itemWidth: 20,
    itemHeight: 10,
    itemGap: 12,
    selectedMode: false,
    textStyle: { color: palette.ink },
  };
}

/** Every tick has the same decimals: as many as the spread of the values calls for. */
export function numberAxis(palette: Palette, name: string, values: number[]): object {
  const span = values.reduce((a, b) => Math.max(a, b), -Infinity) - values.reduce((a, b) => Math.min(a, b), Infinity);
  const digits = span > 1e-6 ? Math.max(0, -Math.floor(Math.log10(span / 5))) : 2;
  const axisLabel = { color: palette.faint, formatter: (value: number) => formatFixed(value, digits) };
  return { ...axisStyle(palette), type: 'value', name, nameGap: 48, minInterval: 10 ** -digits, axisLabel };
}

/** A dashed line to judge the data against. */
export function guide(palette: Palette, from: number[], to: number[]): LineSeriesOption {
  return {
    type: 'line',
    silent: true,
    symbol: 'none',
    z: 2,
    lineStyle: { color: palette.faint, type: 'dashed', width: 1 },
    data: [from, to],
  };
}
