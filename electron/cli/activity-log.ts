import type { Activity } from '../../shared/contract/arenas.ts';
import { formatUtc, SECOND, toInstant } from '../../shared/model/time.ts';
import { readActivity } from '../forecasting/arenas/activity.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Notice, Service } from '../platform/scheduler/scheduler.ts';
import { activityInWords } from './arenas.ts';
import { jsonText, print } from './output.ts';

/** Each call returns what has happened since the last, oldest first. */
export function activityFeed({ ledger }: Dependencies): () => Activity[] {
  let after = readActivity(ledger.db, {})[0]?.id;
  return () => {
    const lines = readActivity(ledger.db, { after });
    after = lines[0]?.id ?? after;
    return lines.reverse();
  };
}

/** No title or message can pass for a second line of the log. */
const stamped = (at: string, text: string): string => `${formatUtc(at)} ${text.replace(/\s*\n\s*/g, ' ')}`;

export function logLine(line: Activity): string {
  return stamped(line.at, `${line.arena}: ${activityInWords(line)}`);
}

export function printNotice(notice: Notice, json: boolean): void {
  if (notice.parts) return notice.parts.forEach((part) => printNotice(part, json));
  const at = toInstant(Date.now());
  print(json ? jsonText({ at, kind: 'notice', ...notice }) : stamped(at, `${notice.title}: ${notice.body}`));
}

/** Prints what the arenas do, for `serve` and `watch`. */
export function logService(deps: Dependencies, json: boolean): Service {
  const feed = activityFeed(deps);
  const pass = async (): Promise<void> => {
    for (const line of feed()) print(json ? jsonText(line) : logLine(line));
  };
  return { heldUp: 'The log is held up', everyMs: SECOND, pass, stop: pass };
}
