import { AGENT_PREFIX } from '../../../shared/contract/agent-api.ts';
import { type AgentAccess, type AgentSwitch, agentSwitch, type PublicAccess } from '../../../shared/contract/agents.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { PUBLIC_ACCESS } from '../../ledger/queries/public-access.ts';
import { readSetting, type Setting, writeSetting } from '../../ledger/settings.ts';
import type { Reader } from '../../ledger/sql.ts';
import { directUrl } from '../../platform/net/reach.ts';

export const AGENT_SWITCH: Setting<AgentSwitch> = {
  name: 'agentSwitch',
  schema: agentSwitch,
  initial: { on: false, port: 7325 },
};

interface ListenerRow {
  pid: number;
  port: number;
  problem: string | null;
  /** Absent for 127.0.0.1 and its port. */
  url: string | null;
}

function agentAddress({ url, port }: ListenerRow): string {
  return (url ?? directUrl({}, port)) + AGENT_PREFIX;
}

function isRunning({ pid }: ListenerRow): boolean {
  try {
    // Signal 0 sends nothing: it only asks whether the process exists.
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function listeners(db: Reader): ListenerRow[] {
  return db.all<ListenerRow>('SELECT pid, port, problem, url FROM agent_listeners ORDER BY port');
}

export function isServedOn(db: Reader, port: number): boolean {
  return listeners(db).some((row) => row.port === port && row.problem === null && isRunning(row));
}

/** Tells every window and command line on this workspace that this process listens on a port, or why it cannot. */
export async function announce(
  ledger: Ledger,
  { port, url, problem }: { port: number; url?: string; problem?: string },
): Promise<void> {
  await ledger.write((tx) => {
    for (const { pid } of listeners(tx).filter((row) => !isRunning(row))) {
      tx.run('DELETE FROM agent_listeners WHERE pid = ?', pid);
    }
    const remote = url === directUrl({}, port) ? undefined : url;
    tx.run(
      'INSERT OR REPLACE INTO agent_listeners VALUES (?, ?, ?, ?)',
      process.pid,
      port,
      problem ?? null,
      remote ?? null,
    );
  });
}

export async function withdraw(ledger: Ledger, port: number): Promise<void> {
  await ledger.write((tx) => tx.run('DELETE FROM agent_listeners WHERE pid = ? AND port = ?', process.pid, port));
}

export function readAccess(db: Reader): AgentAccess {
  const { on, port } = readSetting(db, AGENT_SWITCH);
  const running = listeners(db).filter(isRunning);
  const failure = on && !isServedOn(db, port) ? running.find((row) => row.port === port) : undefined;
  const addresses = running.filter(({ problem }) => problem === null).map(agentAddress);
  const remote = running.filter(({ url }) => url !== null).map(agentAddress)[0] ?? null;
  return { on, port, addresses, problem: failure?.problem ?? null, remote, public: readSetting(db, PUBLIC_ACCESS) };
}

export function setAccess(ledger: Ledger, change: Partial<AgentSwitch>): Promise<AgentSwitch> {
  return ledger.write((tx) => {
    const before = readSetting(tx, AGENT_SWITCH);
    const after = { on: change.on ?? before.on, port: change.port ?? before.port };
    writeSetting(tx, AGENT_SWITCH, after);
    return after;
  });
}

export function setPublic(ledger: Ledger, change: Partial<PublicAccess>): Promise<PublicAccess> {
  return ledger.write((tx) => {
    const before = readSetting(tx, PUBLIC_ACCESS);
    const after = { reading: change.reading ?? before.reading, joining: change.joining ?? before.joining };
    writeSetting(tx, PUBLIC_ACCESS, after);
    return after;
  });
}
