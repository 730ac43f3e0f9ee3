import { type ScoreSettings, scoreSettings } from '../../../shared/contract/scores.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Shape } from '../../../shared/shapes/index.ts';
import type { Reader } from '../sql.ts';

export function arenaId(db: Reader, name: string): number {
  const [id] = db.column<number>('SELECT id FROM arenas WHERE name = ?', name);
  if (id !== undefined) return id;
  const names = db.column<string>('SELECT name FROM arenas ORDER BY id');
  throw new UserError(`No arena is called "${name}".${names.length > 0 ? ` There are: ${names.join(', ')}.` : ''}`);
}

export interface ArenaContents {
  /** The keys of its market events, oldest first. */
  markets: string[];
  /** The keys of its challenges, oldest first. */
  challenges: string[];
}

export function arenaContents(db: Reader, name: string): ArenaContents {
  const sql = 'SELECT key FROM arena_events JOIN events ON key = event WHERE arena = ? AND frozen = ? ORDER BY seq';
  const id = arenaId(db, name);
  return { markets: db.column<string>(sql, id, 0), challenges: db.column<string>(sql, id, 1) };
}

/** The keys of the questions of some arenas, oldest first. A name that no arena has adds none. */
export function questionsIn(db: Reader, names: string[], shape?: Shape | 'markets'): string[] {
  const sql = `SELECT key FROM events WHERE shape = coalesce(?, shape) AND key IN (SELECT event FROM arena_events
    JOIN arenas ON arenas.id = arena WHERE name IN (SELECT value FROM json_each(?))) ORDER BY seq`;
  return db.column<string>(sql, shape ?? null, JSON.stringify(names));
}

/** What scores some arenas' markets, or their challenges of one shape. Null with none, as an empty filter passes all. */
export function standingsView(db: Reader, names: string[], shape?: Shape): ScoreSettings | null {
  const events = questionsIn(db, names, shape ?? 'markets');
  return events.length > 0 ? scoreSettings.parse({ filter: { shape, events, provenances: ['live'] } }) : null;
}

/** What an arena's verdicts allow for: how many forecasters it asks, and how many arenas there have been. */
export function arenaTries(db: Reader, ...names: string[]): { entrants: number; slices: number } {
  const sql = `SELECT count(DISTINCT value) FROM arenas, json_each(settings, '$.forecasters')
    WHERE name IN (SELECT value FROM json_each(?))`;
  // Ids are never used again, so this counts the arenas that were removed too.
  const [[entrants], [slices]] = [
    db.column(sql, JSON.stringify(names)),
    db.column("SELECT seq FROM sqlite_sequence WHERE name = 'arenas'"),
  ];
  return { entrants: required(entrants, 'count'), slices: required(slices, 'count') };
}
