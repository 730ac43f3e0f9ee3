import { ORPCError } from '@orpc/server';
import { LIMITS } from '../../../shared/model/limits.ts';
import { dayOf } from '../../../shared/model/time.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { memoized } from '../../ledger/sql.ts';

interface Spent {
  writes: number;
  bytes: number;
}

const days = new WeakMap<Ledger, { day: string; agents: Map<string, Spent> }>();

/** Keeps one agent from filling the disk. What is refused costs it nothing, and a restart begins the count again. */
export async function withinDailyLimit<Result>(
  ledger: Ledger,
  agent: string,
  bytes: number,
  write: () => Result | PromiseLike<Result>,
): Promise<Result> {
  const [day, kept] = [dayOf(ledger.now()), days.get(ledger)];
  const agents = kept?.day === day ? kept.agents : new Map<string, Spent>();
  days.set(ledger, { day, agents });
  const spent = memoized(agents, agent, () => ({ writes: 0, bytes: 0 }));
  if (spent.writes >= LIMITS.agentWritesADay || spent.bytes + bytes > LIMITS.agentBytesADay) {
    throw new ORPCError('DAILY_LIMIT', {
      status: 403,
      message: 'Over the limit of 10,000 submissions or 32 MiB a day. It begins again at midnight UTC.',
    });
  }
  const count = (sign: number): void => {
    spent.writes += sign;
    spent.bytes += sign * bytes;
  };
  count(1);
  try {
    return await write();
  } catch (error) {
    count(-1);
    throw error;
  }
}
