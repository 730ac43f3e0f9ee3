import { SECOND } from '../../shared/model/time.ts';
import { interruption } from './command.ts';
import { warn } from './output.ts';

const WAIT_FOR_CALLS = 60 * SECOND;
const LONGEST_STOP = 75 * SECOND;

/** The stop of a command that runs for long. Calls in flight are paid for, so they get time to end, unless asked twice. */
export function gracefulStop(): { signal: AbortSignal; dropCalls: AbortSignal } {
  const signal = interruption();
  const dropping = new AbortController();
  const later = (ms: number, work: () => void): void => void setTimeout(work, ms).unref();
  signal.addEventListener('abort', () => {
    // The launcher passes a Ctrl-C on, so the first may come twice.
    later(SECOND, () => {
      warn(`Stopping. Calls in flight have ${WAIT_FOR_CALLS / SECOND} s to end. Press Ctrl-C to drop them.`);
      interruption().addEventListener('abort', () => dropping.abort());
    });
    later(WAIT_FOR_CALLS, () => dropping.abort());
    later(LONGEST_STOP, () => {
      warn('error: Some work would not stop. The next start goes on from its last step.');
      process.exit(1);
    });
  });
  return { signal, dropCalls: dropping.signal };
}
