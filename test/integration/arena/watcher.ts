import { catchUp } from '../../../electron/forecasting/arenas/service.ts';
import { openWorkspace } from '../../../electron/platform/workspace/open.ts';

/** A scheduler in a process of its own, so that it can be killed. It does what is due at each time that it is sent. */
let time = 0;
const clock = {
  now: () => time,
  async sleep(ms: number) {
    const until = time + ms;
    await new Promise(setImmediate);
    time = Math.max(time, until);
  },
};
const deps = openWorkspace(process.argv[2]!, { clock });

process.on('message', (now: number) => {
  time = now;
  void catchUp(deps, { notify: (notice) => process.send!({ notice }) }).then(() => process.send!({ done: true }));
});
