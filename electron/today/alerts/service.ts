import { countOf } from '../../../shared/model/format.ts';
import { MINUTE, SECOND } from '../../../shared/model/time.ts';
import { REASON_NAMES } from '../../../shared/presentation/today-words.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Notice, Notify, Service, ServiceContext } from '../../platform/scheduler/scheduler.ts';
import { type Alert, raiseAlerts } from './raise.ts';
import { deliver } from './webhook.ts';

/** More alerts at once than this are one notice. */
const MOST_APART = 3;

function noticeOf({ event, kind, text }: Alert): Notice {
  return { title: `${REASON_NAMES[kind]}: ${event.title}`, body: text, event: event.key };
}

function announce(alerts: Alert[], notify: Notify): void {
  // Whatever syncs or settles an event gives the notice of its result.
  const notices = alerts.filter(({ kind }) => kind !== 'settled').map(noticeOf);
  if (notices.length <= MOST_APART) return notices.forEach((notice) => notify(notice));
  const first = notices.slice(0, MOST_APART).map(({ title }) => title);
  const body = [...first, `and ${notices.length - MOST_APART} more`].join('\n');
  notify({ title: `${countOf(notices.length, 'alert')} on Today`, body, parts: notices });
}

/** Tells of what is new, and sends what waits. Returns what holds up the webhook. */
export async function tendAlerts(deps: Dependencies, { signal, notify }: ServiceContext): Promise<string[]> {
  announce(await raiseAlerts(deps), notify);
  return deliver(deps, signal);
}

export function alertService(deps: Dependencies): Service {
  let last: { state: string; faults: string[] } | undefined;
  return {
    heldUp: 'Alerts are held up',
    everyMs: 10 * SECOND,
    isMinor: true,
    async pass(context) {
      const state = `${deps.ledger.revision()} ${Math.floor(deps.clock.now() / MINUTE)}`;
      if (state !== last?.state) last = { state, faults: await tendAlerts(deps, context) };
      return last.faults;
    },
  };
}
