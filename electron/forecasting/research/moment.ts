import { UserError } from '../../../shared/model/errors.ts';
import { MINUTE } from '../../../shared/model/time.ts';
import { idAt } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { eventNamed, getEvent } from '../../ledger/queries/events.ts';
import { getRound, type RoundRow, readQuotes, roundsOf } from '../../ledger/queries/rounds.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { freshenRound } from '../../questions/venues/refresh.ts';
import { roundNamed } from '../jobs/rounds.ts';
import { currentContext } from './contexts.ts';

/** An arena takes many rounds at once and then searches for each in turn, so a round stays the present for a while. */
const PRESENT_FOR = 30 * MINUTE;

/** An event by its key, or a round by its seq or the id of its entry. */
export type Subject = { event: string } | { round: number | string };

export type TimedRound = RoundRow & { takenAt: number };

export function isPast(ledger: Ledger, { event, takenAt }: RoundRow): boolean {
  const now = ledger.now();
  return takenAt === null || now - takenAt > PRESENT_FOR || !isOpenAt(getEvent(ledger.db, event), now);
}

/** An open event that never had a price loses nothing by a new round, which lets it have today's news. */
async function latestRound(ledger: Ledger, key: string): Promise<RoundRow> {
  const event = getEvent(ledger.db, key);
  const rounds = roundsOf(ledger.db, event.seq);
  const latest = rounds.at(-1);
  const canRenew = isOpenAt(event, ledger.now()) && rounds.every(({ seq }) => readQuotes(ledger.db, seq).size === 0);
  if (latest && !(canRenew && isPast(ledger, latest))) return latest;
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

/** The round to search for. A live event gets a fresh one first, so that today's news is not later than its round. */
export async function roundFor(
  deps: Dependencies,
  subject: Subject,
  signal?: AbortSignal,
): Promise<{ round: TimedRound; warning: string | null }> {
  const [round, warning] = await find(deps, subject, signal);
  const { takenAt } = round;
  if (takenAt === null) {
    throw new UserError(
      "This round's time is unknown, so a search could not keep later news out. Add sources by hand.",
    );
  }
  return { round: { ...round, takenAt }, warning };
}
