function count(sign: '+' | '-', call: 'new' | 'old'): string {
  return `UPDATE runs SET used_usd = used_usd ${sign} coalesce(${call}.usd, 0), unpriced = unpriced ${sign} (${call}.usd IS NULL),
    reserved_usd = reserved_usd ${sign} coalesce(${call}.usd, 0) * (${call}.state = 'reserved') WHERE id = ${call}.run;`;
}

function tally(change: 1 | -1, job: 'new' | 'old'): string {
  return `INSERT INTO job_counts VALUES (${job}.run, ${job}.forecaster, coalesce(${job}.mode, ''), ${job}.state, ${change}, ${job}.id)
    ON CONFLICT DO UPDATE SET jobs = jobs + excluded.jobs, first = min(first, excluded.first);`;
}

/** A run keeps what was approved: each forecaster's version with its price. */
export const runs2 = `
CREATE TABLE run_forecasters (
  run        INTEGER NOT NULL,
  forecaster INTEGER NOT NULL,
  options    TEXT NOT NULL, -- JSON, as they were when it was queued
  -- What refused batches have shown: the most calls to have out at once, the refusals in a row, and when to try again.
  batch_room     INTEGER,
  batch_refusals INTEGER NOT NULL DEFAULT 0,
  batch_due_at   INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (run, forecaster)
) STRICT, WITHOUT ROWID;

-- The part of the day's budget that only challenges may spend.
ALTER TABLE budgets ADD challenges_usd REAL NOT NULL DEFAULT 0;

-- Totals of the run's calls, so that a cap is checked without reading them all.
ALTER TABLE runs ADD used_usd REAL NOT NULL DEFAULT 0;
ALTER TABLE runs ADD reserved_usd REAL NOT NULL DEFAULT 0;
ALTER TABLE runs ADD unpriced INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET (used_usd, reserved_usd, unpriced) =
  (SELECT total(usd), total(usd) FILTER (WHERE state = 'reserved'), count(*) - count(usd) FROM calls WHERE run = runs.id);
CREATE TRIGGER calls_added AFTER INSERT ON calls BEGIN ${count('+', 'new')} END;
CREATE TRIGGER calls_settled AFTER UPDATE OF state, usd ON calls BEGIN ${count('-', 'old')} ${count('+', 'new')} END;
CREATE TRIGGER calls_removed AFTER DELETE ON calls BEGIN ${count('-', 'old')} END;

-- Likewise of its jobs, which the queue and the window ask for many times a second.
CREATE TABLE job_counts (
  run        INTEGER NOT NULL,
  forecaster INTEGER NOT NULL,
  mode       TEXT NOT NULL, -- empty for jobs that are no forecasts
  state      TEXT NOT NULL,
  jobs       INTEGER NOT NULL,
  first      INTEGER NOT NULL, -- the first job that it has counted
  PRIMARY KEY (run, forecaster, mode, state)
) STRICT, WITHOUT ROWID;
INSERT INTO job_counts SELECT run, forecaster, coalesce(mode, ''), state, count(*), min(id) FROM jobs WHERE run IS NOT NULL GROUP BY 1, 2, 3, 4;
CREATE TRIGGER jobs_added AFTER INSERT ON jobs WHEN new.run IS NOT NULL BEGIN ${tally(1, 'new')} END;
CREATE TRIGGER jobs_moved AFTER UPDATE OF forecaster, state ON jobs WHEN new.run IS NOT NULL BEGIN ${tally(-1, 'old')} ${tally(1, 'new')} END;
CREATE TRIGGER jobs_removed AFTER DELETE ON jobs WHEN old.run IS NOT NULL BEGIN ${tally(-1, 'old')} END;
`;
