import { connect, createServer, type Socket } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';
import type { RelayOrder } from './relay.ts';

const { host, port, backlog, target, times, peers } = workerData as RelayOrder;
const PEER_BYTES = peers.length / times.length;
const LINGER_MS = 2000;
const STALLED_MS = 60_000;
const names = Buffer.from(peers.buffer);

function relay(outer: Socket): void {
  const inner = connect({ ...target, allowHalfOpen: true, noDelay: true });
  outer.on('error', () => {}).on('close', () => inner.destroy());
  // While a reader takes nothing, the server's own closing never gets through to here.
  outer.setTimeout(STALLED_MS).on('timeout', () => outer.writableLength > 0 && outer.destroy());
  inner
    .on('error', () => {})
    .on('close', () => {
      // A sender who is refused halfway gets time to read why.
      outer.setTimeout(LINGER_MS, () => outer.destroy()).end();
    });
  inner.on('connect', () => {
    const slot = inner.localPort ?? 0;
    const note = (): void => void Atomics.store(times, slot, process.hrtime.bigint());
    names.write((outer.remoteAddress ?? '').padEnd(PEER_BYTES), slot * PEER_BYTES, PEER_BYTES, 'latin1');
    inner.on('close', () => {
      outer.off('data', note);
      Atomics.store(times, slot, 0n);
    });
    // Before the pipe, so that no byte reaches the server ahead of its time.
    outer.on('data', note).pipe(inner).pipe(outer);
  });
}

const server = createServer({ allowHalfOpen: true, noDelay: true }, relay);
server.listen(port, host, backlog, () => {
  // Out of descriptors, it loses one connection and goes on.
  server.on('error', () => {});
  parentPort?.postMessage(server.address());
});
parentPort?.once('message', () => server.close(() => {}) && parentPort?.postMessage('closed'));
