import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { readLaunch } from '../../electron/desktop/launch.ts';
import { placeWindow } from '../../electron/desktop/placement.ts';
import { COMMANDS } from '../../shared/presentation/commands.ts';

const HERE = resolve('/here');
const within = (name: string) => resolve(HERE, name);

test.each([
  [['.', '--no-sandbox', 'a.reckoner', 'table.csv'], { bundles: [within('a.reckoner')] }],
  [['--workspace', 'w.reckoner', 'B.RECKONER'], { workspace: within('w.reckoner'), bundles: [within('B.RECKONER')] }],
  [['--workspace=w', '--log-file=x.reckoner'], { workspace: within('w'), bundles: [] }],
  [[pathToFileURL(within('a b.reckoner')).href, 'file:///%.reckoner'], { bundles: [within('a b.reckoner')] }],
  [['--workspace'], { bundles: [] }],
])('a launch with %j opens what it names', (args, launch) => {
  expect(readLaunch(args, HERE, {})).toEqual(launch);
});

test('a launch takes its workspace from the environment, unless a flag names one', () => {
  const env = { RECKONER_WORKSPACE: 'set' };
  expect(readLaunch([], HERE, env).workspace).toBe(within('set'));
  expect(readLaunch(['--workspace', 'flag'], HERE, env).workspace).toBe(within('flag'));
});

const area = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });
const MAIN = area(0, 30, 1920, 1050);
const LEFT = area(-1600, 0, 1600, 900);
const SMALL = area(0, 0, 1024, 600);

test.each([
  ['at first in the middle', undefined, [MAIN], area(280, 125, 1360, 860)],
  ['where it was', area(-1500, 50, 1200, 800), [MAIN, LEFT], area(-1500, 50, 1200, 800)],
  ['on the main display once its own has gone', area(-1500, 50, 1200, 800), [MAIN], area(360, 155, 1200, 800)],
  ['whole, if it hung over an edge', area(1500, -200, 1200, 800), [MAIN, LEFT], area(720, 30, 1200, 800)],
  ['no larger than a small display', area(10, 10, 1900, 1000), [SMALL], { ...SMALL, minWidth: 800, minHeight: 600 }],
])('the window opens %s', (_, last, displays, placed) => {
  expect(placeWindow(last, displays[0]!, displays)).toMatchObject(placed);
});

test('no two commands share a shortcut', () => {
  const keys = Object.values(COMMANDS).flatMap(({ keys, macKeys }) => [keys ?? [], macKeys ?? []].flat());
  expect(keys).toEqual([...new Set(keys)]);
});
