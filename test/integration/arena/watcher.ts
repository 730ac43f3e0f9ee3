import { catchUp } from '../../../electron/forecasting/arenas/service.ts';
import { openWorkspace } from '../../../electron/platform/workspace/open.ts';
import { clock } from './stepped-clock.ts';

/** A scheduler in a process of its own, so that it can be killed. It does what is due at each time that it is sent. */
const deps = openWorkspace(process.argv[2]!, { clock });

process.on('message', ({ time }: { time: number }) => {
  clock.set(time);
  void catchUp(deps, { notify: (notice) => process.send!({ notice }) }).then(() => process.send!({ done: true }));
});
