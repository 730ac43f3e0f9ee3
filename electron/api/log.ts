import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { availableParallelism, release, totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { MINUTE, toInstant } from '../../shared/model/time.ts';
import type { Log } from '../platform/host.ts';
import { summariseFault } from './fault-summary.ts';

const LARGEST_BYTES = 512 * 1024;

export function describeSystem(): string {
  const { electron, node } = process.versions;
  return [
    `Reckoner ${manifest.version}`,
    ...(electron ? [`Electron ${electron}`] : []),
    `Node ${node}`,
    `${process.platform} ${release()} ${process.arch}`,
    `${availableParallelism()} cores`,
    `${Math.round(totalmem() / 2 ** 30)} GiB`,
  ].join(', ');
}

function linesOf(file: string): string[] {
  try {
    return readFileSync(file, 'utf8').split('\n').filter(Boolean);
  } catch {
    return [];
  }
}

/** The window, `serve` and `watch` share the file. A line is written at once, since the process may be about to end. */
export function openLog(home: string): Log {
  const file = join(home, 'logs', 'reckoner.log');
  const older = join(home, 'logs', 'reckoner.old.log');
  const lastMinute = new Set<string>();

  function write(line: string): void {
    // The page asks again and again, so one fault could otherwise push everything else out.
    if (lastMinute.has(line)) return;
    lastMinute.add(line);
    setTimeout(() => lastMinute.delete(line), MINUTE).unref();
    try {
      mkdirSync(dirname(file), { recursive: true });
      if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_BYTES) renameSync(file, older);
      appendFileSync(file, `${toInstant(Date.now())} ${line}\n`, { mode: 0o600 });
    } catch {
      // A full disk must not turn one fault into two.
    }
  }

  return {
    file,
    started: (host) => write(`${host} started: ${describeSystem()}`),
    failed: (what, error) => write(`${what} failed: ${summariseFault(error)}`),
    crashed: (kind, reason) => write(`${kind} process gone: ${reason}`),
    lastLines: (count) => [...linesOf(older), ...linesOf(file)].slice(-count),
  };
}

/** Starts the log of a long-lived process, with the faults that nothing catches. */
export function startLog(home: string, host: 'window' | 'serve' | 'watch'): Log {
  const log = openLog(home);
  log.started(host);
  process.on('uncaughtExceptionMonitor', (error) => log.failed('process', error));
  return log;
}
