import { runInline } from '../../../electron/api/features.ts';
import { serveHttp } from '../../../electron/api/http.ts';
import { servicesOf } from '../../../electron/api/services.ts';
import { logService } from '../../../electron/cli/activity-log.ts';
import { POLL_MS } from '../../../electron/forecasting/jobs/queue.ts';
import type { RunTask } from '../../../electron/platform/host.ts';
import { type Service, takePass } from '../../../electron/platform/scheduler/scheduler.ts';
import { openWorkspace } from '../../../electron/platform/workspace/open.ts';
import { backupService } from '../../../electron/platform/workspace/scheduled-backups.ts';
import { DAY, SECOND } from '../../../shared/model/time.ts';
import { clock } from '../../integration/arena/stepped-clock.ts';

/** The server and the services of `serve`, on a simulated clock. A worker would have the real one, so tasks run here. */
const [directory, site, backups] = process.argv.slice(2) as [string, string, string];
// A queue that waits out a model's outage would otherwise look four times in each simulated second.
const sleep = (ms: number) => clock.sleep(ms === POLL_MS ? 5 * SECOND : ms);
const deps = openWorkspace(directory, { clock: { ...clock, sleep } });

let fatalTask: string | undefined;
const runTask: RunTask = (own, name, input) => {
  let reports = 0;
  const report = () => {
    if (fatalTask && name.startsWith(fatalTask) && ++reports === 2) process.kill(process.pid, 'SIGKILL');
  };
  return runInline(own, name, input, { report });
};
const context = { signal: new AbortController().signal, notify: (notice: object) => void process.send!({ notice }) };

async function start() {
  const server = await serveHttp({ current: () => deps, runTask }, 0);
  const services = [
    logService(deps, true),
    backupService(deps, runTask, { folder: backups, everyMs: DAY, keep: 7 }),
    ...(await servicesOf(deps, runTask, { directory: site, include: [] })),
  ];
  return { server, services };
}
let started: ReturnType<typeof start> | undefined;

async function step({ time, publishes, weighs, diesIn }: any) {
  clock.set(time);
  fatalTask = diesIn;
  const { server, services } = await (started ??= start());
  /** Returns the milliseconds of CPU that the passes took. */
  async function pass(...titles: string[]) {
    const before = process.cpuUsage();
    for (const title of titles) {
      const service = services.find(({ heldUp }) => heldUp.includes(title)) as Service;
      await takePass(deps, service, context);
    }
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  }
  const cpu = { schedule: 0, idle: 0, publishing: 0, backups: 0 };
  // The real loop goes round every few seconds. This one goes on until it finds nothing to do.
  for (let before; before !== deps.ledger.revision(); ) {
    before = deps.ledger.revision();
    cpu.idle = await pass('challenge', 'schedule', 'log', 'Runs');
    cpu.schedule += cpu.idle;
  }
  if (publishes) cpu.publishing = await pass('Publishing', 'Publishing');
  cpu.backups = await pass('Backups');
  cpu.schedule += await pass('health', 'Alerts', 'log');
  if (weighs) gc!();
  return { cpu, heap: process.memoryUsage().heapUsed, agentUrl: server.agentUrl };
}

process.on('message', (message) => void step(message).then((reply) => process.send!(reply)));
