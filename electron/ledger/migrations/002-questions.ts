/** A challenge is an event like any other. A replay of the entries fills these in. */
export const questions = `
DROP TABLE challenges;
DROP TABLE submissions;
DROP TABLE settlements;

ALTER TABLE events ADD shape TEXT NOT NULL DEFAULT 'markets';
ALTER TABLE events ADD frozen INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD sealed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD is_private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD was_private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD settles_at INTEGER;
ALTER TABLE events ADD template TEXT;
ALTER TABLE events ADD period TEXT;
ALTER TABLE events ADD asked_by TEXT;
CREATE INDEX events_asked ON events (asked_by) WHERE asked_by IS NOT NULL;
CREATE INDEX events_due ON events (resolution, settles_at) WHERE settles_at IS NOT NULL;
CREATE INDEX events_template ON events (template, period) WHERE template IS NOT NULL;

ALTER TABLE idempotency_keys RENAME submission TO forecast;
`;
