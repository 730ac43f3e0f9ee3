import type { ChallengeStandings } from '../../../shared/contract/arenas.ts';
import { type Leaderboard, scoreSettings } from '../../../shared/contract/scores.ts';
import { shape as shapes } from '../../../shared/shapes/index.ts';
import { arenaContents, arenaTries } from '../../ledger/queries/arenas.ts';
import { readShapeLeaderboard } from '../../questions/challenges/records.ts';
import type { Source } from '../../scoring/table/table.ts';
import { readLeaderboard } from '../../scoring/verdicts/leaderboard.ts';

/** The live leaderboard of an arena's markets. Null until it has any, as an empty filter would pass every event. */
export function readStandings(db: Source, { name }: { name: string }): Leaderboard | null {
  const events = arenaContents(db, name).markets;
  if (events.length === 0) return null;
  return readLeaderboard(db, scoreSettings.parse({ filter: { events, provenances: ['live'] } }), arenaTries(db, name));
}

/** The live track records on an arena's challenges, of whoever entered them. Shapes are never pooled. */
export function readChallengeStandings(db: Source, { name }: { name: string }): ChallengeStandings {
  const sql = 'SELECT events.key FROM json_each(?) own CROSS JOIN events ON events.key = own.value WHERE shape = ?';
  const own = JSON.stringify(arenaContents(db, name).challenges);
  return shapes.options.flatMap((shape) => {
    const events = db.column<string>(sql, own, shape);
    if (events.length === 0) return [];
    const view = scoreSettings.parse({ filter: { shape, events, provenances: ['live'] } });
    const { records } = readShapeLeaderboard(db, view, arenaTries(db, name));
    return records.length > 0 ? { shape, records } : [];
  });
}
