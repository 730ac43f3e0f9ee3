import type { EChartsOption } from 'echarts';
import { BarChart, CustomChart, LineChart, ScatterChart } from 'echarts/charts';
import { GridComponent, LegendComponent, TitleComponent, TooltipComponent } from 'echarts/components';
import { init, use as register } from 'echarts/core';
import { CanvasRenderer, SVGRenderer } from 'echarts/renderers';
import { required } from '../../shared/model/errors.ts';
import { withoutOverrides } from '../../shared/model/overrides.ts';
import { type Figure, LIGHT, type Palette } from './figure.ts';

register([
  BarChart,
  CustomChart,
  LineChart,
  ScatterChart,
  GridComponent,
  LegendComponent,
  TitleComponent,
  TooltipComponent,
  CanvasRenderer,
  SVGRenderer,
]);

export { init };

const FONT = "'Inter Variable', Inter, Helvetica, Arial, sans-serif";

/** Tooltips are HTML, and their words come from files and models. */
function tooltipLine(text: string, index: number): HTMLElement {
  return Object.assign(document.createElement('div'), {
    textContent: withoutOverrides(text),
    className: index === 0 ? 'strong' : '',
  });
}

export function optionOf(figure: Figure, palette: Palette, isSaved: boolean): EChartsOption {
  return {
    animation: false,
    textStyle: { fontFamily: FONT },
    ...figure.option(palette, isSaved),
    tooltip: {
      confine: true,
      backgroundColor: palette.background,
      borderColor: palette.band,
      textStyle: { color: palette.ink, fontSize: 12 },
      formatter: (point) =>
        Array.isArray(point) ? '' : (figure.describe?.(point.dataIndex, point.seriesId)?.map(tooltipLine) ?? ''),
    },
  };
}

/** What a saved image says besides its chart. */
export interface Caption {
  title: string;
  /** Paragraphs of small print, set under everything else. */
  notes: string[];
}

const MARGIN = 12;
const NOTE = { fontSize: 10.5, lineHeight: 14 };
/** An SVG is set in the reader's own fonts, which may run wider than ours. */
const FONT_SLACK = 0.95;

function wrap(paragraphs: string[], width: number): string[] {
  const ruler = required(document.createElement('canvas').getContext('2d'), 'canvas');
  ruler.font = `${NOTE.fontSize}px ${FONT}`;
  return paragraphs.flatMap((paragraph) =>
    paragraph.split(/\s+/).reduce<string[]>((lines, word) => {
      const longer = `${lines.at(-1)} ${word}`;
      const fits = lines.length > 0 && ruler.measureText(longer).width <= width * FONT_SLACK;
      return fits ? lines.with(-1, longer) : [...lines, word];
    }, []),
  );
}

function raised<Part extends { bottom?: number | string }>(parts: Part | Part[] | undefined, by: number): Part[] {
  return [parts ?? []].flat().map((part) => ({ ...part, bottom: Number(part.bottom ?? 0) + by })) as Part[];
}

function pageOf(figure: Figure, { title, notes }: Caption): { option: EChartsOption; size: Figure['size'] } {
  const width = figure.size.width - 2 * MARGIN;
  const lines = wrap(notes, width);
  const foot = lines.length > 0 ? lines.length * NOTE.lineHeight + MARGIN : 0;
  const chart = optionOf(figure, LIGHT, true);
  const place = { left: MARGIN, padding: 0 };
  const heading = {
    color: LIGHT.ink,
    fontSize: 14,
    lineHeight: 16,
    width: width * FONT_SLACK,
    overflow: 'break' as const,
  };
  return {
    size: { ...figure.size, height: figure.size.height + foot },
    option: {
      ...chart,
      backgroundColor: LIGHT.background,
      grid: raised(chart.grid, foot),
      legend: raised(chart.legend, foot),
      title: [
        { ...place, text: title, top: 8, textStyle: heading },
        { ...place, text: lines.join('\n'), bottom: 8, textStyle: { ...NOTE, color: LIGHT.faint, fontWeight: 400 } },
      ],
    },
  };
}

/**
 * One control character in a label would make the whole file invalid XML. And the converters that papers go through
 * ignore `dominant-baseline`, which would lift every label off its tick.
 */
function portable(svg: string): string {
  return svg
    .replace(/(?![\n\t])[\p{Cc}\uFFFE\uFFFF]/gu, ' ')
    .replaceAll('<text dominant-baseline="central"', '<text dy="0.35em"');
}

/** Always on white, as a figure for a page. */
export async function renderImage(figure: Figure, caption: Caption, format: 'png' | 'svg'): Promise<Blob> {
  const { option, size } = pageOf(figure, caption);
  const canvas = document.createElement('canvas');
  const chart =
    format === 'svg'
      ? init(null, null, { renderer: 'svg', ssr: true, ...size })
      : init(canvas, null, { devicePixelRatio: 3, ...size });
  try {
    chart.setOption(option);
    if (format === 'svg') return new Blob([portable(chart.renderToSVGString())], { type: 'image/svg+xml' });
    return required(await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve)), 'image');
  } finally {
    chart.dispose();
  }
}
