/** An arena's event is open; then ended, with the rounds that it missed noted; and past once nothing could reopen it. */
export const arenas2 = `
ALTER TABLE arena_events ADD COLUMN phase TEXT NOT NULL DEFAULT 'open';
UPDATE arena_events SET phase = 'ended' WHERE event IN (SELECT key FROM events WHERE settled_at IS NOT NULL);
CREATE INDEX arena_events_current ON arena_events (arena) WHERE phase != 'past';
`;
