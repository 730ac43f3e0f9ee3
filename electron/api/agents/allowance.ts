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

/** What each agent's answers since a moment take in the ledger, with their stored texts. */
const RECORDED = `SELECT a.forecaster AS agent, count(*) AS writes,
    total(length(e.body) + (SELECT total(length(data)) FROM json_tree(e.body) JOIN blobs ON hash = atom)) AS bytes
  FROM forecasts f CROSS JOIN variants v ON v.seq = f.variant CROSS JOIN entries who ON who.seq = v.forecaster
    CROSS JOIN agents a ON a.name = who.body ->> 'name' AND a.forecaster = who.id CROSS JOIN entries e ON e.seq = f.seq
  WHERE made_at >= ? GROUP BY a.forecaster`;

/** A process that starts during the day goes on from what the ledger holds. */
function spentOn(ledger: Ledger, day: string): Map<string, Spent> {
  const rows = ledger.db.all<Spent & { agent: string }>(RECORDED, Date.parse(day));
  return new Map(rows.map(({ agent, ...spent }) => [agent, spent]));
}

/** Keeps one agent from filling the disk. What is refused costs it nothing. */
export async function withinDailyLimit<Result>(
  ledger: Ledger,
  agent: string,
  bytes: number,
  write: () => Result | PromiseLike<Result>,
): Promise<Result> {
  const [day, kept] = [dayOf(ledger.now()), days.get(ledger)];
  const agents = !kept ? spentOn(ledger, day) : kept.day === day ? kept.agents : new Map<string, Spent>();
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
