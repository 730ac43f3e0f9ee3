import { once } from 'node:events';
import type { AddressInfo, Socket } from 'node:net';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';

// A busy thread cannot tell when a request came. So a thread that does nothing else takes the connections, passes their
// bytes to the server, and notes who sent them and when, in shared memory, under the port that it connects from.

const WORKER_FILE = join(import.meta.dirname, `relay-worker${extname(import.meta.filename)}`);
const PORTS = 65_536;
const PEER_BYTES = 64;
const LAST_REPLIES_MS = 2000;

export interface RelayOrder {
  host: string;
  port: number;
  backlog: number;
  target: { host: string; port: number };
  times: BigInt64Array;
  peers: Uint8Array;
}

interface Arrival {
  peer: string;
  /** Since the connection's latest byte came. */
  waitedMs: number;
}

export interface Relay {
  port: number;
  /** Undefined for a connection that it does not carry. */
  arrivalOf(socket: Socket): Arrival | undefined;
  /** Frees the port. The thread ends with its last connection. */
  close(): Promise<void>;
  /** Also cuts off, after a moment, whoever has not read the rest of their reply. */
  end(): void;
}

export async function startRelay(order: Omit<RelayOrder, 'times' | 'peers'>): Promise<Relay> {
  const times = new BigInt64Array(new SharedArrayBuffer(PORTS * BigInt64Array.BYTES_PER_ELEMENT));
  const peers = Buffer.from(new SharedArrayBuffer(PORTS * PEER_BYTES));
  const worker = new Worker(WORKER_FILE, { workerData: { ...order, times, peers } satisfies RelayOrder });
  const [{ port }] = (await once(worker, 'message')) as [AddressInfo];
  let closed: Promise<unknown> | undefined;
  async function close(): Promise<void> {
    if (!closed) worker.postMessage('close');
    await (closed ??= once(worker, 'message'));
  }
  return {
    port,
    arrivalOf({ remoteAddress, remotePort: slot = 0 }) {
      const time = Atomics.load(times, slot);
      if (time === 0n || remoteAddress !== order.target.host) return undefined;
      const peer = peers.toString('latin1', slot * PEER_BYTES, (slot + 1) * PEER_BYTES).trim();
      return { peer, waitedMs: Number((process.hrtime.bigint() - time) / 1_000_000n) };
    },
    close,
    end() {
      void close();
      setTimeout(() => void worker.terminate(), LAST_REPLIES_MS).unref();
    },
  };
}
