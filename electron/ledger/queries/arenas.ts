import { UserError } from '../../../shared/model/errors.ts';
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
