import { countOf } from '../../shared/model/format.ts';
import { JOB_KINDS } from '../api/job-kinds.ts';
import { startLog } from '../api/log.ts';
import { publisher, servicesOf } from '../api/services.ts';
import { publishingService } from '../forecasting/arenas/publishing.ts';
import { catchUp } from '../forecasting/arenas/service.ts';
import { resumptions } from '../forecasting/runs/service.ts';
import { type Notice, runServices } from '../platform/scheduler/scheduler.ts';
import { homeDirectory } from '../platform/workspace/home.ts';
import { tendChallenges } from '../questions/challenges/service.ts';
import { tendAlerts } from '../today/alerts/service.ts';
import { attentionService } from '../today/attention/service.ts';
import { activityFeed, logLine, logService, printNotice } from './activity-log.ts';
import { warnOfArenas } from './arenas.ts';
import { type Command, type CommandContext, runInWorker } from './command.ts';
import { warn } from './output.ts';
import { gracefulStop } from './stopping.ts';

async function watchOnce({ client, deps, show }: CommandContext): Promise<void> {
  const { signal, dropCalls } = gracefulStop();
  const feed = activityFeed(deps);
  const notices: Notice[] = [];
  const context = { signal, dropCalls, notify: (notice: Notice) => void notices.push(...(notice.parts ?? [notice])) };
  const stopped = (error: unknown): never => {
    throw signal.aborted ? new Error('Stopped. The next pass goes on from here.') : error;
  };
  for (const { title, body } of resumptions(deps)) warn(`${title}: ${body}`);
  // Challenges come first, so that an arena finds those that are published or settled now.
  const errors = await tendChallenges(deps, context).catch(stopped);
  const result = await catchUp(deps, { ...context, kinds: JOB_KINDS, onStall: warn }).catch(stopped);
  const { synced = [], rounds = 0 } = result ?? {};
  const publishing = publishingService(deps, publisher(deps, runInWorker), { isOnce: true });
  errors.push(...((await publishing.pass(context).catch(stopped)) ?? []));
  const activity = feed();
  errors.push(...synced.flatMap(({ event, error }) => (error ? [`${event}: ${error.message}`] : [])));
  for (const { name, paused, problems } of await client.arenas.list()) {
    const untold = paused ? [] : problems.filter((problem) => !errors.includes(problem));
    errors.push(...untold.map((problem) => `${name}: ${problem}`));
  }
  await attentionService(deps, 0).pass(context);
  errors.push(...(await tendAlerts(deps, context).catch(stopped)));
  for (const error of errors) warn(`error: ${error}`);
  const summary = result
    ? `Checked ${countOf(synced.length, 'event')} and took ${countOf(rounds, 'round')}.`
    : 'Another process is doing what is due.';
  show({ busy: result === null, checked: synced.length, rounds, activity, notices, errors }, () =>
    [...activity.map(logLine), ...notices.map(({ title, body }) => `${title} ${body}`), summary].join('\n'),
  );
  if (errors.length > 0 || activity.some(({ kind }) => kind === 'fault')) process.exitCode = 1;
}

async function watchOn({ client, deps, json }: CommandContext): Promise<void> {
  const stops = gracefulStop();
  const log = logService(deps, json);
  const [arenas, tracked] = [await client.arenas.list(), await client.markets.tracked()];
  const { total } = await client.challenges.list({ statuses: ['open', 'locked', 'due'], limit: 1 });
  const subjects = `${countOf(arenas.length, 'arena')}, ${countOf(tracked.length, 'tracked event')}`;
  warn(`Watching ${subjects} and ${countOf(total, 'challenge')}. Press Ctrl-C to stop.`);
  warnOfArenas(arenas);
  const notify = (notice: Notice): void => printNotice(notice, json);
  await runServices(deps, [log, ...(await servicesOf(deps, runInWorker))], {
    ...stops,
    notify,
    log: startLog(homeDirectory(deps.env), 'watch'),
  });
}

export function addWatch(program: Command): void {
  program
    .command('watch')
    .description('run the arenas, and keep tracked events and challenges up to date, with no window')
    .option('--once', 'do what is due now, make its calls and exit, as for cron')
    .run((context, { once }) => (once ? watchOnce(context) : watchOn(context)));
}
