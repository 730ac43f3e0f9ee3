import type { ChallengeStandings } from '../../../shared/contract/arenas.ts';
import type { Leaderboard } from '../../../shared/contract/scores.ts';
import { arenaId, arenaTries, standingsView } from '../../ledger/queries/arenas.ts';
import { readTrackRecords } from '../../questions/challenges/records.ts';
import type { Source } from '../../scoring/table/table.ts';
import { readLeaderboard } from '../../scoring/verdicts/leaderboard.ts';

/** The live leaderboard of an arena's markets. Null until it has any. */
export function readStandings(db: Source, { name }: { name: string }): Leaderboard | null {
  arenaId(db, name);
  const view = standingsView(db, [name]);
  return view && readLeaderboard(db, view, arenaTries(db, name));
}

/** The live track records on an arena's challenges, of whoever entered them. Shapes are never pooled. */
export function readChallengeStandings(db: Source, { name }: { name: string }): ChallengeStandings {
  arenaId(db, name);
  const tables = Map.groupBy(readTrackRecords(db, { arenas: [name] }).records, ({ shape }) => shape);
  return Array.from(tables, ([shape, records]) => ({ shape, records }));
}
