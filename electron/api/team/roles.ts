import { ORPCError } from '@orpc/server';
import type { Access } from '../../../shared/contract/route.ts';
import { messageOf } from '../../../shared/model/errors.ts';
import { hasRole } from '../../../shared/model/role.ts';
import { ServiceError } from '../../../shared/model/service-error.ts';
import { isStorageFault } from '../../ledger/faults.ts';
import { OWNER_KNOWS } from '../../ledger/teammates.ts';
import type { Host } from '../../platform/host.ts';

export function requireRole({ teammate }: Host, { role = 'owner' }: Access): void {
  if (!teammate || hasRole(teammate, role)) return;
  const needed = role === 'owner' ? 'an owner' : `a ${role} or an owner`;
  throw new ORPCError('FORBIDDEN', { message: `Only ${needed} can do this, and you are a ${teammate.role}.` });
}

/** An address, or a path on any system. A worker's error is known only by its words. */
const PLACE = /:\/\/|(^|[\s("'])(\/[^\s/]+\/|[a-z]:\\|\\\\)/i;

/** A refusal reaches anyone as it is. A fault, or what a disk or a service said, reaches only an owner. */
export function errorFor({ teammate }: Host, error: unknown): unknown {
  if (hasRole(teammate) || !(error instanceof ORPCError)) return error;
  const { cause, code } = error as ORPCError<string, unknown>;
  const isFault = code === 'INTERNAL_SERVER_ERROR' || cause instanceof ServiceError || isStorageFault(cause);
  if (!isFault && (code !== 'UNPROCESSABLE_CONTENT' || !PLACE.test(messageOf(error)))) return error;
  return new ORPCError(code, { message: `That failed on the server. ${OWNER_KNOWS}` });
}
