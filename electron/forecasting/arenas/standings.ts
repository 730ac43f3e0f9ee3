import { type Leaderboard, scoreSettings } from '../../../shared/contract/scores.ts';
import { arenaContents, arenaTries } from '../../ledger/queries/arenas.ts';
import type { Source } from '../../scoring/table/table.ts';
import { readLeaderboard } from '../../scoring/verdicts/leaderboard.ts';

/** The live leaderboard of an arena's markets. Null until it has any, as an empty filter would pass every event. */
export function readStandings(db: Source, { name }: { name: string }): Leaderboard | null {
  const events = arenaContents(db, name).markets;
  if (events.length === 0) return null;
  return readLeaderboard(db, scoreSettings.parse({ filter: { events, provenances: ['live'] } }), arenaTries(db, name));
}
