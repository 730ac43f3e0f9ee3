import type { JobState } from '../../../shared/contract/runs.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { MINUTE, toMillis } from '../../../shared/model/time.ts';
import { idAt } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { eventNamed, getEvent } from '../../ledger/queries/events.ts';
import { getRound, readQuotes, type RoundRow, roundsOf } from '../../ledger/queries/rounds.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { freshenRound } from '../../questions/venues/sync.ts';
import { roundNamed } from '../jobs/rounds.ts';
import { currentContext } from '../tools/search/contexts.ts';
import { isPast } from '../tools/tool.ts';

const RESUMED_WITHIN = 15 * MINUTE;

/** An event by its key, or a round by its seq or the id of its entry. */
export type Subject = { event: string } | { round: number | string };

/** An open event that never had a price loses nothing by a new round, which lets it have today's news. */
async function latestRound(ledger: Ledger, key: string): Promise<RoundRow> {
  const event = getEvent(ledger.db, key);
  const rounds = roundsOf(ledger.db, event.seq);
  const latest = rounds.at(-1);
  const canRenew =
    !event.frozen && isOpenAt(event, ledger.now()) && rounds.every(({ seq }) => readQuotes(ledger.db, seq).size === 0);
  if (latest && !(canRenew && isPast(ledger, { round: latest.seq, asOf: latest.takenAt ?? -Infinity }))) return latest;
  if (!canRenew) throw new UserError(`"${event.title}" is over and has no round, so there is no moment to search for.`);
  const written = ledger.stamp();
  return ledger.write((tx) => {
    const round = tx.append('round', { question: idAt(tx, event.version), takenAt: written.at, quotes: [], written });
    const sources = latest ? currentContext(tx, latest.seq).sources : [];
    tx.append('context', { round: round.id, sources, written });
    return getRound(tx, round.seq);
  });
}

async function find(deps: Dependencies, subject: Subject, signal?: AbortSignal): Promise<[RoundRow, string | null]> {
  const { db } = deps.ledger;
  if ('round' in subject) {
    return [typeof subject.round === 'string' ? roundNamed(db, subject.round) : getRound(db, subject.round), null];
  }
  const { key } = eventNamed(db, subject.event);
  const { warning } = await freshenRound(deps, key, signal);
  return [await latestRound(deps.ledger, key), warning];
}

/** An open challenge is searched as of now. Later, its moment stays the last that it had in time. */
function frozenMoment(ledger: Ledger, round: RoundRow, publishedAt: number): number {
  const { db } = ledger;
  const now = ledger.now();
  if (!isOpenAt(getEvent(db, round.event), now)) return toMillis(currentContext(db, round.seq).asOf) ?? publishedAt;
  // A gathering that was cut off a moment ago goes on, and keeps its moment.
  const sql = "SELECT state, subject ->> 'asOf' AS asOf FROM jobs WHERE round = ? AND kind = 'gather' ORDER BY id DESC";
  const last = db.get<{ state: JobState; asOf: number }>(sql, round.seq);
  const isUnfinished = last?.state === 'queued' || last?.state === 'running';
  return isUnfinished && now - last.asOf < RESUMED_WITHIN ? last.asOf : now;
}

/** The round and the moment to search for. A live event gets a fresh round first, so that today's news is not later than it. */
export async function momentFor(
  deps: Dependencies,
  subject: Subject,
  signal?: AbortSignal,
): Promise<{ round: RoundRow; asOf: number; warning: string | null }> {
  const [round, warning] = await find(deps, subject, signal);
  const { takenAt } = round;
  if (takenAt === null) {
    throw new UserError(
      "This round's time is unknown, so a search could not keep later news out. Add sources by hand.",
    );
  }
  const { frozen } = getEvent(deps.ledger.db, round.event);
  return { round, asOf: frozen ? frozenMoment(deps.ledger, round, takenAt) : takenAt, warning };
}
