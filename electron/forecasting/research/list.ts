import type { SourceList } from '../../../shared/contract/research.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { idAt } from '../../ledger/entries.ts';
import { eventNamed } from '../../ledger/queries/events.ts';
import { roundsOf } from '../../ledger/queries/rounds.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { viewContext } from '../../questions/events/views.ts';
import { roundNamed } from '../jobs/rounds.ts';

export function listSources({ ledger }: Dependencies, eventName: string, roundId?: string): SourceList {
  return ledger.read((db) => {
    const event = eventNamed(db, eventName);
    const round = roundId === undefined ? roundsOf(db, event.seq).at(-1) : roundNamed(db, roundId);
    if (round?.event !== event.seq)
      throw new UserError(`"${event.title}" has no ${round ? 'such round' : 'round yet'}.`);
    const { id, ...context } =
      round.context === null ? { id: null, sources: [], search: null } : viewContext(db, round.context);
    return { round: idAt(db, round.seq), takenAt: toInstant(round.takenAt), context: id, ...context };
  });
}
