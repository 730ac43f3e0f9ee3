import { expect, test } from 'vitest';
import { runServices, type Service } from '../../../electron/platform/scheduler/scheduler.ts';
import { manualClock, testWorkspace } from '../../support/workspace.ts';

test('a fault is told once while it lasts, is waited out for longer each time, and stops nothing', async () => {
  const clock = manualClock();
  const { deps } = testWorkspace({ clock });
  const start = clock.now();
  const stop = new AbortController();
  const script = ['full', 'full', 'locked', null, 'locked', null];
  const [times, told] = [[] as number[], [] as string[]];
  const service: Service = {
    heldUp: 'Held up',
    everyMs: 1,
    waitAfter: (earlier) => 10 * (earlier + 1),
    async pass() {
      times.push(clock.now() - start);
      const fault = script.shift();
      if (script.length === 0) stop.abort();
      if (fault) throw new Error(fault);
    },
    stop: async () => void told.push('stopped'),
  };
  await runServices(deps, [service], { signal: stop.signal, notify: ({ body }) => told.push(body) });
  expect(times).toEqual([0, 10, 30, 60, 61, 71]);
  expect(told).toEqual(['full', 'locked', 'locked', 'stopped']);
});
