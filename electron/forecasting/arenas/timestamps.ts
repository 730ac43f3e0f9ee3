import { z } from 'zod';
import type { Activity } from '../../../shared/contract/arenas.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { takeCheckpoint, timestampedSize } from '../../sharing/checkpoints/take.ts';
import { noteActivity } from './activity.ts';
import { readArenas } from './store.ts';
import { waitAfter } from './timing.ts';

const retry: Setting<{ at: number; setbacks: number }> = {
  name: 'timestampRetry',
  schema: z.object({ at: z.number(), setbacks: z.int() }),
  initial: { at: 0, setbacks: 0 },
};

const UNDATED_FORECAST = `SELECT 1 FROM forecasts f CROSS JOIN events e ON e.seq = f.event
  CROSS JOIN arena_rounds r ON r.event = e.key AND r.round = f.round
  WHERE f.seq > ? AND r.arena = ? AND r.step = 'done'`;

async function tryTimestamp(deps: Dependencies, signal?: AbortSignal): Promise<Pick<Activity, 'kind' | 'message'>> {
  try {
    const { timestamp } = await takeCheckpoint(deps, { timestamp: true, signal });
    const message = timestamp?.trusted
      ? `Checkpoint timestamped by ${timestamp.authority}.`
      : "Checkpoint timestamped by an authority that is not trusted here. Add the authority's root under Sharing.";
    return { kind: 'note', message };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { kind: 'fault', message: `No timestamp yet, and it will be tried again. ${error.message}` };
  }
}

/** One checkpoint covers the whole ledger, and so every round that has been answered since the last. */
export async function timestampRounds(deps: Dependencies, signal?: AbortSignal): Promise<void> {
  const { ledger } = deps;
  const { db } = ledger;
  const { at, setbacks } = readSetting(db, retry);
  const waiting = readArenas(db).filter(
    ({ id, settings }) => settings.timestamp && db.get(UNDATED_FORECAST, timestampedSize(db), id),
  );
  if (waiting.length === 0 || ledger.now() < at) return;
  const activity = await tryTimestamp(deps, signal);
  const now = ledger.now();
  const next = activity.kind === 'fault' ? { at: now + waitAfter(setbacks), setbacks: setbacks + 1 } : retry.initial;
  await ledger.write((tx) => {
    writeSetting(tx, retry, next);
    for (const { id } of waiting) noteActivity(tx, id, now, activity);
  });
}
