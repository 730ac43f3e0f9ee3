import type { Activity } from '../../shared/contract/arenas.ts';
import { countOf } from '../../shared/model/format.ts';
import { SECOND, toInstant } from '../../shared/model/time.ts';
import { JOB_KINDS } from '../api/job-kinds.ts';
import { type Notice, SERVICES } from '../api/services.ts';
import { readActivity } from '../forecasting/arenas/activity.ts';
import { catchUp } from '../forecasting/arenas/service.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import { tendChallenges } from '../questions/challenges/service.ts';
import { activityInWords } from './arenas.ts';
import { type Command, type CommandContext, interruption } from './command.ts';
import { print, warn } from './output.ts';

/** Each call returns what has happened since the last, oldest first. */
function activityFeed({ ledger }: Dependencies): () => Activity[] {
  let after = readActivity(ledger.db, {})[0]?.id;
  return () => {
    const lines = readActivity(ledger.db, { after });
    after = lines[0]?.id ?? after;
    return lines.reverse();
  };
}

function logLine(line: Activity): string {
  return `${line.at} ${line.arena}: ${activityInWords(line)}`;
}

async function watchOnce({ client, deps, show }: CommandContext): Promise<void> {
  const signal = interruption();
  const feed = activityFeed(deps);
  const notices: Notice[] = [];
  const result = await catchUp(deps, { signal, kinds: JOB_KINDS, notify: (notice) => notices.push(notice) }).catch(
    (error: unknown) => {
      throw signal.aborted ? new Error('Stopped. The next pass goes on from here.') : error;
    },
  );
  const { synced = [], rounds = 0 } = result ?? {};
  const activity = feed();
  const errors = synced.flatMap(({ event, error }) => (error ? [`${event}: ${error.message}`] : []));
  errors.push(...(await tendChallenges(deps, { signal, notify: (notice) => notices.push(notice) })));
  for (const { name, paused, problems } of await client.arenas.list()) {
    if (!paused) errors.push(...problems.map((problem) => `${name}: ${problem}`));
  }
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
  const stop = new AbortController();
  const signal = AbortSignal.any([interruption(), stop.signal]);
  const feed = activityFeed(deps);
  const [arenas, tracked] = [await client.arenas.list(), await client.markets.tracked()];
  const { total } = await client.challenges.list({ statuses: ['open', 'locked', 'due'], limit: 1 });
  const subjects = `${countOf(arenas.length, 'arena')}, ${countOf(tracked.length, 'tracked event')}`;
  warn(`Watching ${subjects} and ${countOf(total, 'challenge')}. Press Ctrl-C to stop.`);
  for (const { name, problems } of arenas) for (const problem of problems) warn(`warning: ${name}: ${problem}`);
  const notify = (notice: Notice): void => {
    const at = toInstant(deps.ledger.now());
    print(json ? JSON.stringify({ at, kind: 'notice', ...notice }) : `${at} ${notice.title} ${notice.body}`);
  };
  const log = async (): Promise<void> => {
    while (!signal.aborted) {
      await deps.clock.sleep(SECOND, signal).catch(() => {});
      for (const line of feed()) print(json ? JSON.stringify(line) : logLine(line));
    }
  };
  const loops = [log(), ...SERVICES.map((service) => service(deps, { signal, notify }))];
  // One that fails ends the rest, and all are waited for before the workspace closes.
  await Promise.all(loops.map((loop) => loop.catch((error: unknown) => stop.abort(error))));
  stop.signal.throwIfAborted();
}

export function addWatch(program: Command): void {
  program
    .command('watch')
    .description('run the arenas, and keep tracked events and challenges up to date, with no window')
    .option('--once', 'do what is due now, make its calls and exit, as for cron')
    .run((context, { once }) => (once ? watchOnce(context) : watchOn(context)));
}
