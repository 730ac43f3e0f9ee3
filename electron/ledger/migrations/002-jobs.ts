/** How format 1 worded a call that brought no completion. */
const FAILED_CALL = `(error LIKE 'The server%' OR error LIKE 'The call %' OR error LIKE 'Cannot reach %'
  OR error LIKE 'No reply came %' OR body ->> 'reply' IS NULL)`;

/** A job's state follows from its steps, every call is some job's, and a challenge is asked like any other question. */
export const jobs = `
ALTER TABLE jobs RENAME TO jobs_1;
CREATE TABLE jobs (
  id          INTEGER PRIMARY KEY,
  run         INTEGER, -- null for a job that only the process which waits for it works on
  forecaster  INTEGER, -- null for one that calls no saved model
  event       INTEGER,
  kind        TEXT, -- null for a forecast. Any other kind has a subject
  subject     TEXT,
  title       TEXT,
  prompt      INTEGER, -- from here to is_named, for a forecast only
  mode        TEXT,
  round       INTEGER,
  round_entry INTEGER,
  context     INTEGER,
  study       TEXT,
  arm         TEXT,
  form        TEXT, -- null where it asks for the probability of YES
  samples     INTEGER, -- null for the forecaster's own number
  is_live     INTEGER, -- its event was open when it was planned
  is_named    INTEGER, -- the request named its event
  state       TEXT NOT NULL DEFAULT 'queued',
  worker      TEXT, -- who holds its lease
  server      TEXT, -- where it takes up a place, while it has a lease
  due_at      INTEGER NOT NULL DEFAULT 0,
  setbacks    INTEGER NOT NULL DEFAULT 0, -- passing failures in a row
  error       TEXT,
  forecast    INTEGER,
  is_again    INTEGER, -- an answer that was given on an earlier context does not stand in for it
  nested_state  TEXT, -- while an outside agent runs: whether its own call is idle, waiting or sent
  nested_server TEXT, -- and at which server
  wanted_usd    REAL -- the worst case of the call for which a cap stopped the agent. It restarts only once that fits
) STRICT;
INSERT INTO jobs SELECT *, NULL, NULL, NULL, NULL FROM jobs_1;
DROP TABLE jobs_1;
CREATE INDEX jobs_state ON jobs (state, run, forecaster);
CREATE INDEX jobs_run ON jobs (run, forecaster, mode, state);
CREATE INDEX jobs_event ON jobs (run, event);
CREATE INDEX jobs_twins ON jobs (round, subject, forecaster);

UPDATE jobs SET (event, round, round_entry) = (SELECT seq, seq, seq FROM entries WHERE id = subject),
  kind = NULL, subject = NULL, title = NULL, mode = 'none', is_live = 1, is_named = 1
WHERE kind = 'challenge';

ALTER TABLE calls RENAME attempt TO entry;
ALTER TABLE calls ADD is_tool INTEGER NOT NULL DEFAULT 0;
DROP INDEX calls_run;
CREATE INDEX calls_run ON calls (run, state, usd, is_tool);
-- Its entry is a step that has led to no answer or failure yet, so any job which asks the same goes on from it.
ALTER TABLE calls ADD is_pending INTEGER NOT NULL DEFAULT 0;

-- The replies that a dialogue held: one for each market that an agent had answered, or one that awaited its repair.
UPDATE calls SET is_pending = 1 WHERE entry IN (
  SELECT seq FROM (
    SELECT seq, row_number() OVER (PARTITION BY dialogues.key ORDER BY seq DESC) AS place,
      coalesce(json_array_length(dialogues.value, '$.byMarket'), dialogues.value ->> 'first' IS NOT NULL) AS replies
    FROM dialogues, json_each(dialogues.value, '$.attempts') listed
      JOIN entries ON entries.id = listed.value JOIN attempts USING (seq)
    WHERE ${FAILED_CALL} IS NOT 1 AND dialogues.value ->> '$.learnt.overflows' IS NULL
  ) WHERE place <= replies
);
DROP TABLE dialogues;
`;
