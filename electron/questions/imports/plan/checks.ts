import { z } from 'zod';
import { splitEventKey } from '../../../../shared/model/event-key.ts';
import { idAt } from '../../../ledger/entries.ts';
import { EVENT_COLUMNS, type EventRow } from '../../../ledger/queries/events.ts';
import { readSetting, type Setting } from '../../../ledger/settings.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { endOfDay, FORECASTBENCH, questionNameOf, roundOfSet, startOfDay } from '../question-sets.ts';
import type { Plan } from './plan.ts';

// A publisher's statement that an event is still open keeps it from being overdue. Its mere absence from a file does not, as
// that is how a file of winners looks.

/** The SHA-256 of each file that came straight from its publisher. */
export const downloadedFiles: Setting<string[]> = { name: 'downloadedFiles', schema: z.array(z.string()), initial: [] };

const stillOpen = z.object({
  file: z.string(),
  listed: z.array(z.string()).describe('The ids of those that it lists with a price'),
  asOf: z.number().nullable().describe('The last time that it speaks for'),
});

/** What a ForecastBench resolution set says of the questions that it gives no outcome for. */
export type StillOpen = z.infer<typeof stillOpen>;

/** That of the set's latest resolutions, which may come before its questions. */
export function stillOpenIn(due: number): Setting<StillOpen | null> {
  return { name: `stillOpen ${due}`, schema: stillOpen.nullable(), initial: null };
}

/** Whether the file vouches for a question of its set that has no outcome. */
export function vouchesFor(db: Reader, { file, listed, asOf }: StillOpen): (id: string) => boolean {
  // The publisher drops some questions for good, which only its own copy of the file can show.
  if (readSetting(db, downloadedFiles).includes(file)) return () => true;
  const ids = new Set(listed);
  return (id) => {
    const { dates } = questionNameOf(id);
    return dates ? asOf !== null && endOfDay(dates.resolution) > asOf : ids.has(id);
  };
}

/** One for each file and event, so that an old file cannot be passed off as news. A venue speaks for its own events. */
export function planCheck(plan: Plan, file: string, question: string, held: EventRow | undefined): void {
  const sql = "SELECT 1 FROM checks JOIN entries USING (seq) WHERE event = +? AND body ->> 'file' = ?";
  if (held && (held.umpire === 'venue' || plan.db.get(sql, held.seq, file))) return;
  plan.add('check', { question, file });
}

/** For the questions of a set that the ledger holds, other than those which the file resolves. */
export function planSetChecks(plan: Plan, due: number, open: StillOpen, resolved: Set<string>): void {
  const { db } = plan;
  const isVouchedFor = vouchesFor(db, open);
  const sql = `SELECT ${EVENT_COLUMNS} FROM events WHERE collection = ? AND settled_at IS NULL ORDER BY key`;
  for (const held of db.all<EventRow>(sql, FORECASTBENCH)) {
    const id = splitEventKey(held.key).outsideId;
    const { dates } = questionNameOf(id);
    const isOfSet = dates ? startOfDay(dates.due) === due : roundOfSet(db, held.seq, due) !== undefined;
    if (isOfSet && !resolved.has(id) && isVouchedFor(id)) planCheck(plan, open.file, idAt(db, held.version), held);
  }
}
