import { z } from 'zod';
import { messageOf } from '../../../shared/model/errors.ts';
import { formatUtc, MINUTE } from '../../../shared/model/time.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Writer } from '../../ledger/sql.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Service, ServiceContext } from '../../platform/scheduler/scheduler.ts';
import { type Message, queueMessage, sendNow } from '../alerts/webhook.ts';
import { type Cause, findCauses, serviceCauses } from './causes.ts';
import { noteLook } from './health.ts';

/**
 * A cause is over once no process has seen it for this long. So one that comes and goes is told once, and so is one
 * that only some processes have, such as a missing key.
 */
const QUIET_FOR = 10 * MINUTE;
const UNWRITABLE = 'Nothing can be recorded';

const episode = z.object({ title: z.string(), since: z.number(), seenAt: z.number(), isTold: z.boolean() });
type Episode = z.infer<typeof episode>;

/** `lookedAt` is never read: it makes each look a real write, which a full disk refuses. */
const ATTENTION: Setting<{ lookedAt: number; episodes: Episode[] }> = {
  name: 'attention',
  schema: z.object({ lookedAt: z.number(), episodes: z.array(episode) }),
  initial: { lookedAt: 0, episodes: [] },
};

const alarmOf = ({ title, body }: Cause): Message => ({ title: `Needs attention: ${title}`, body });

interface Review {
  /** Those that have lasted long enough to count. */
  causes: Cause[];
  notices: Message[];
}

/** The messages and the record that they were sent share a transaction, so no restart or other process repeats one. */
function review(deps: Dependencies, tx: Writer, found: Cause[], watchingSince: number): Review {
  const now = deps.ledger.now();
  const episodes = new Map(readSetting(tx, ATTENTION).episodes.map((one) => [one.title, one]));
  const result: Review = { causes: [], notices: [] };
  for (const cause of found) {
    const { title, afterMs = 0, told } = cause;
    const { since = now, isTold = false } = episodes.get(title) ?? {};
    const counts = isTold || now - since >= afterMs;
    if (counts) result.causes.push(cause);
    if (told === 'everywhere') continue;
    episodes.set(title, { title, since, seenAt: now, isTold: counts });
    if (!counts || isTold) continue;
    queueMessage(deps, tx, alarmOf(cause));
    if (!told) result.notices.push(alarmOf(cause));
  }
  for (const { title, since, seenAt, isTold } of episodes.values()) {
    if (now - Math.max(seenAt, watchingSince) < QUIET_FOR) continue;
    episodes.delete(title);
    if (!isTold) continue;
    const message = { title: `Cleared: ${title}`, body: `It began at ${formatUtc(since)}.` };
    queueMessage(deps, tx, message);
    result.notices.push(message);
  }
  writeSetting(tx, ATTENTION, { lookedAt: now, episodes: [...episodes.values()] });
  return result;
}

/**
 * Looks for what needs the owner, and tells of each cause once and of its end once. A cause's end counts only from
 * `watchingSince`, since a process that has just started has yet to meet its faults.
 */
export function attentionService(deps: Dependencies, watchingSince: number = deps.ledger.now()): Service {
  const { ledger } = deps;
  let unwritable: { since: number; isTold: boolean } | undefined;

  async function look({ notify }: ServiceContext): Promise<void> {
    const found = await findCauses(deps);
    const isIdle = found.length + readSetting(ledger.db, ATTENTION).episodes.length === 0;
    // With an arena, the write is also the proof that the ledger takes one.
    if (isIdle && !unwritable && !ledger.db.get('SELECT 1 FROM arenas')) return noteLook(deps, []);
    const { causes, notices } = await ledger.write((tx) => {
      if (unwritable) {
        const { lookedAt, episodes } = readSetting(tx, ATTENTION);
        const past = { title: UNWRITABLE, since: unwritable.since, seenAt: ledger.now(), isTold: true };
        writeSetting(tx, ATTENTION, { lookedAt, episodes: [...episodes, past] });
      }
      return review(deps, tx, found, watchingSince);
    });
    unwritable = undefined;
    noteLook(deps, causes);
    for (const notice of notices) notify(notice);
  }

  /** The ledger cannot remember this one, so it goes out directly. */
  async function raiseUnwritable(error: unknown, { signal, notify }: ServiceContext): Promise<void> {
    const cause = { title: UNWRITABLE, body: messageOf(error), isFailing: true };
    noteLook(deps, [cause, ...serviceCauses(deps)]);
    if (!unwritable) notify(alarmOf(cause));
    unwritable ??= { since: deps.clock.now(), isTold: false };
    unwritable.isTold ||= await sendNow(deps, alarmOf(cause), signal);
  }

  return {
    heldUp: 'The check of health is held up',
    everyMs: MINUTE,
    wakesOn: () => JSON.stringify(serviceCauses(deps).map(({ title }) => title)),
    pass: (context) => look(context).catch((error: unknown) => raiseUnwritable(error, context)),
  };
}
