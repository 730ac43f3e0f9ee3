import { type ChildProcess, fork, type ForkOptions } from 'node:child_process';
import { onTestFinished } from 'vitest';

/** Runs a scheduler in a child process, a step at a time, and starts another after a kill. */
export function scheduler(file: string, args: string[], options: ForkOptions, onStart?: (child: ChildProcess) => void) {
  const notices: { title: string; event: string }[] = [];
  const deaths: (string | null)[] = [];
  let child: ChildProcess | undefined;
  let wake = Promise.withResolvers<any>();
  function start() {
    const started = fork(file, args, { execArgv: [], ...options })
      .on('message', (message: any) => (message.notice ? notices.push(message.notice) : wake.resolve(message)))
      .on('close', (_code, signal) => {
        child = undefined;
        deaths.push(signal);
        if (signal) wake.resolve(undefined);
        else wake.reject(new Error('The scheduler crashed'));
      });
    onStart?.(started);
    return started;
  }
  const kill = (): undefined => void child?.kill('SIGKILL');
  onTestFinished(kill);
  return {
    notices,
    deaths,
    kill,
    /** Resolves to the child's reply, or to nothing if it was killed. */
    runAt(time: number, more: object = {}) {
      wake = Promise.withResolvers();
      (child ??= start()).send({ time, ...more });
      return wake.promise;
    },
  };
}
