import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { test as base } from '@playwright/test';
import { XVFB_OPTIONS } from '../../build/window-run.ts';

/** The first worker uses the display that the run began on, and each other starts its own. */
export const onOwnDisplay = base.extend<object, { display: void }>({
  display: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide, { parallelIndex }) => {
      if (parallelIndex === 0 || !process.env.RECKONER_TEST_XVFB) return provide();
      const holder = spawn('xvfb-run', [...XVFB_OPTIONS, 'sh', '-c', 'echo "$DISPLAY $XAUTHORITY"; cat']);
      const [line] = await once(createInterface(holder.stdout), 'line');
      [process.env.DISPLAY, process.env.XAUTHORITY] = line.split(/ (.*)/);
      await provide();
      holder.stdin.end();
      await once(holder, 'exit');
    },
    { scope: 'worker', auto: true },
  ],
});
