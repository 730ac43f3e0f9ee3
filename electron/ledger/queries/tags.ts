import type { EventTag, Facets } from '../../../shared/contract/events.ts';
import { MOST_TAGS, tag } from '../../../shared/model/tag.ts';
import type { Reader, Writer } from '../sql.ts';
import { IS_READABLE, unreadableList } from './privacy.ts';
import { EVENT_STANDS } from './withdrawals.ts';

/** The user's own first. */
export function tagsOf(db: Reader, key: string): EventTag[] {
  const sql = 'SELECT tag, max(is_own) AS isOwn FROM tags WHERE event = ? GROUP BY tag ORDER BY isOwn DESC, tag';
  return db.all<{ tag: string; isOwn: number }>(sql, key).map((row) => ({ tag: row.tag, isOwn: row.isOwn === 1 }));
}

/** The user's own first, and then the most used. */
export function countTags(db: Reader): Facets['tags'] {
  const sql = `SELECT tag, max(is_own) AS isOwn, count(DISTINCT event) AS events FROM tags JOIN events ON key = event
    WHERE ${EVENT_STANDS} AND ${IS_READABLE} GROUP BY tag ORDER BY isOwn DESC, events DESC, tag`;
  return db
    .all<{ tag: string; isOwn: number; events: number }>(sql, unreadableList(db))
    .map((row) => ({ ...row, isOwn: row.isOwn === 1 }));
}

/** Puts these in the place of the user's tags, or of the venue's. Each is as `tag` spells it. */
export function replaceTags(db: Writer, key: string, tags: string[], whose: 'own' | 'venue'): void {
  const [isOwn, list] = [Number(whose === 'own'), JSON.stringify(tags)];
  const gone = 'DELETE FROM tags WHERE event = ? AND is_own = ? AND tag NOT IN (SELECT value FROM json_each(?))';
  db.run(gone, key, isOwn, list);
  db.run('INSERT OR IGNORE INTO tags SELECT ?, value, ? FROM json_each(?)', key, isOwn, list);
}

export function noteVenueTags(db: Writer, key: string, labels: string[]): void {
  const tags = labels.flatMap((label) => tag.safeParse(label).data ?? []);
  replaceTags(db, key, tags.slice(0, MOST_TAGS), 'venue');
}
