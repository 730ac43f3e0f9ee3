import type { EChartsOption } from 'echarts';
import { BarChart, CustomChart, LineChart, ScatterChart } from 'echarts/charts';
import { GridComponent, LegendComponent, TitleComponent, TooltipComponent } from 'echarts/components';
import { init, use as register } from 'echarts/core';
import { CanvasRenderer, SVGRenderer } from 'echarts/renderers';
import { required } from '../../shared/errors.ts';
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

export function optionOf(figure: Figure, palette: Palette, isSaved: boolean): EChartsOption {
  const option = figure.option(palette, isSaved);
  return {
    animation: false,
    textStyle: { fontFamily: "'Inter Variable', Inter, Helvetica, Arial, sans-serif" },
    ...option,
    tooltip: {
      confine: true,
      backgroundColor: palette.background,
      borderColor: palette.band,
      textStyle: { color: palette.ink, fontSize: 12 },
      formatter: [option.tooltip].flat()[0]?.formatter,
    },
  };
}

/** One control character in a label would make the whole file invalid XML. */
function asXml(svg: string): string {
  return svg.replace(/(?![\n\t])[\p{Cc}\uFFFE\uFFFF]/gu, ' ');
}

/** Always on white, as a figure for a page. */
export async function renderImage(figure: Figure, caption: string, format: 'png' | 'svg'): Promise<Blob> {
  const canvas = document.createElement('canvas');
  const chart =
    format === 'svg'
      ? init(null, null, { renderer: 'svg', ssr: true, ...figure.size })
      : init(canvas, null, { devicePixelRatio: 3, ...figure.size });
  try {
    const textStyle = { color: LIGHT.ink, fontSize: 14, width: figure.size.width - 32, overflow: 'truncate' };
    chart.setOption({
      ...optionOf(figure, LIGHT, true),
      backgroundColor: LIGHT.background,
      title: { text: caption, left: 12, top: 8, textStyle },
    });
    if (format === 'svg') return new Blob([asXml(chart.renderToSVGString())], { type: 'image/svg+xml' });
    return required(await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve)), 'image');
  } finally {
    chart.dispose();
  }
}
