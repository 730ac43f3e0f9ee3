import type { EChartsOption, LegendComponentOption } from 'echarts';
import { withoutOverrides } from '../../shared/model/overrides.ts';
import type { Cell } from '../../shared/presentation/csv.ts';

/** The colours of everything in a chart that is not data. */
export interface Palette {
  background: string;
  ink: string;
  faint: string;
  grid: string;
  band: string;
}

export const LIGHT: Palette = {
  background: '#ffffff',
  ink: '#1b1d22',
  faint: '#666a74',
  grid: '#ebeae5',
  band: '#c9ccd3',
};
export const DARK: Palette = {
  background: '#1b1e23',
  ink: '#e9eaee',
  faint: '#979ca8',
  grid: '#2a2e35',
  band: '#4a4f5a',
};

/** A chart, in a form that can be drawn on screen or saved. */
export interface Figure {
  title: string;
  /** Of the saved image. */
  size: { width: number; height: number };
  /** A saved image stands alone, so it brings its own legend. */
  option: (palette: Palette, isSaved: boolean) => EChartsOption;
  /** What a reader of the saved image needs, set under it in small print. */
  notes?: string[];
  /** Its data, header first. */
  table: () => Cell[][];
}

export function axisStyle({ faint, grid }: Palette): object {
  return {
    axisLine: { show: false },
    axisTick: { show: false },
    splitLine: { lineStyle: { color: grid } },
    nameLocation: 'middle',
    nameTextStyle: { color: faint },
  };
}

export function percentAxis(palette: Palette, name?: string): object {
  const axisLabel = { color: palette.faint, formatter: (value: number) => `${Math.round(value * 100)}%` };
  return { ...axisStyle(palette), type: 'value', min: 0, max: 1, interval: 0.2, name, nameGap: 32, axisLabel };
}

export function legendOf({ ink }: Palette, named: { name?: unknown }[], isShown: boolean): LegendComponentOption {
  const data = named.map(({ name }) => String(name));
  return { show: isShown, data, bottom: 8, itemWidth: 26, itemHeight: 10, itemGap: 12, textStyle: { color: ink } };
}

function lineOf(text: string, index: number): HTMLElement {
  return Object.assign(document.createElement('div'), {
    textContent: withoutOverrides(text),
    className: index === 0 ? 'strong' : '',
  });
}

/** Tooltips are HTML, and their words come from files and models. A point with no lines has none. */
export function tooltipOf(
  describe: (index: number, series: string | undefined) => string[] | undefined,
): EChartsOption['tooltip'] {
  return {
    formatter(hovered) {
      const lines = Array.isArray(hovered) ? undefined : describe(hovered.dataIndex, hovered.seriesId);
      return lines?.map(lineOf) ?? '';
    },
  };
}
