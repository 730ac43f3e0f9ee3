import type { SyncError, VenueId, VenueStatus } from '../../../shared/contract/markets.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { ServiceError } from '../../../shared/model/service-error.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Reader, Writer } from '../../ledger/sql.ts';

export type Health = Pick<VenueStatus, 'lastSuccessAt' | 'lastError' | 'failing'>;

interface HealthRow extends SyncError {
  successAt: number | null;
  errorAt: number | null;
  failing: number;
}

/** `subject` is a venue, or an event's key. */
export function readHealth(db: Reader, subject: string): Health {
  const row = db.get<HealthRow>(
    'SELECT success_at AS successAt, error_at AS errorAt, failure, message, failing FROM sync_health WHERE subject = ?',
    subject,
  );
  if (!row) return { lastSuccessAt: null, lastError: null, failing: false };
  const { successAt, errorAt, failure, message, failing } = row;
  return {
    lastSuccessAt: toInstant(successAt),
    lastError: errorAt === null ? null : { failure, message, at: toInstant(errorAt) },
    failing: failing === 1,
  };
}

export function noteSuccess(db: Writer, subject: string, at: number): void {
  db.run(
    `INSERT INTO sync_health (subject, success_at, failing) VALUES (?, ?, 0)
     ON CONFLICT DO UPDATE SET success_at = excluded.success_at, failing = 0`,
    subject,
    at,
  );
}

export function noteError(db: Writer, subject: string, at: number, { failure, message }: SyncError): void {
  db.run(
    `INSERT INTO sync_health (subject, error_at, failure, message, failing) VALUES (?, ?, ?, ?, 1)
     ON CONFLICT DO UPDATE SET error_at = excluded.error_at, failure = excluded.failure, message = excluded.message, failing = 1`,
    subject,
    at,
    failure,
    message,
  );
}

/** Throws what is no fault of the venue or its record, such as a cancellation. */
export function asSyncError(error: unknown): SyncError {
  if (!(error instanceof UserError)) throw error;
  return { failure: error instanceof ServiceError ? error.failure : 'unreadable', message: error.message };
}

/** One missing or malformed event says nothing of its venue. */
export function concernsVenue({ failure }: SyncError): boolean {
  return failure === 'outage' || failure === 'refusal';
}

/** Notes a venue going out or coming back. It writes only then, as every write makes the window read again. */
export async function watchingVenue<T>(ledger: Ledger, venue: VenueId, call: Promise<T>): Promise<T> {
  try {
    const result = await call;
    const { failing, lastSuccessAt } = readHealth(ledger.db, venue);
    if (failing || lastSuccessAt === null) await ledger.write((tx) => noteSuccess(tx, venue, ledger.now()));
    return result;
  } catch (error) {
    const problem = asSyncError(error);
    if (concernsVenue(problem) && !readHealth(ledger.db, venue).failing) {
      await ledger.write((tx) => noteError(tx, venue, ledger.now(), problem));
    }
    throw error;
  }
}
