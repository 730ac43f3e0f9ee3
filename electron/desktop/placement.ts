export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

const USUAL = { width: 1360, height: 860 };
const SMALLEST = { width: 800, height: 600 };

function overlap(one: Area, other: Area): number {
  const width = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const height = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return Math.max(0, width) * Math.max(0, height);
}

/** Where the window was, moved and shrunk to lie whole on a present display. If its own has gone, centred on the main one. */
export function placeWindow(
  last: Area | undefined,
  main: Area,
  displays: Area[],
): Area & { minWidth: number; minHeight: number } {
  const shared = (display: Area): number => (last ? overlap(last, display) : 0);
  const display = displays.reduce((best, next) => (shared(next) > shared(best) ? next : best), main);
  const width = Math.min(Math.max((last ?? USUAL).width, SMALLEST.width), display.width);
  const height = Math.min(Math.max((last ?? USUAL).height, SMALLEST.height), display.height);
  const along = (axis: 'x' | 'y', room: number): number =>
    display[axis] +
    (last && shared(display) > 0 ? Math.min(Math.max(last[axis] - display[axis], 0), room) : Math.round(room / 2));
  return {
    x: along('x', display.width - width),
    y: along('y', display.height - height),
    width,
    height,
    minWidth: Math.min(SMALLEST.width, width),
    minHeight: Math.min(SMALLEST.height, height),
  };
}
