import { BY_USER } from '../../../../shared/contract/research.ts';
import type { Context, Source } from '../../../../shared/model/context.ts';
import { readEntry, readRound } from '../../../ledger/entries.ts';
import { getRound } from '../../../ledger/queries/rounds.ts';
import type { Reader } from '../../../ledger/sql.ts';
import type { Named } from './identity.ts';

/** The round's latest sources, as the start of its next context. Read it in the transaction that appends that one. */
export function currentContext(db: Reader, round: number): Pick<Context, 'round' | 'asOf' | 'sources' | 'search'> {
  const { entry, context } = getRound(db, round);
  const latest = context === null ? undefined : readEntry(db, context, 'context').body;
  return { round: readRound(db, entry).id, asOf: latest?.asOf, sources: latest?.sources ?? [], search: latest?.search };
}

export function isOwn({ via }: Source): boolean {
  return via === BY_USER;
}

/** What this author has dropped, in any round of the event. */
export function removedSources(db: Reader, author: string, event: number): Named[] {
  const rows = db.all<{ seq: number }>(
    `SELECT contexts.seq FROM rounds JOIN contexts ON contexts.round = rounds.seq JOIN entries ON entries.seq = contexts.seq
     WHERE rounds.event = ? AND body ->> '$.removed' IS NOT NULL AND body ->> '$.written.author' = ?`,
    event,
    author,
  );
  return rows.flatMap(({ seq }) => readEntry(db, seq, 'context').body.removed ?? []);
}
