import { setTimeout as sleep } from 'node:timers/promises';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';

const GATHER_MS = 10;

/** Does one write of a group, and gives what tells its caller, once the group is on the disk. */
type Member = (tx: Transaction) => () => void;

const gathering = new WeakMap<Ledger, { members: Member[]; committed: Promise<void> }>();

async function commit(ledger: Ledger, members: Member[]): Promise<void> {
  await sleep(GATHER_MS);
  gathering.delete(ledger);
  for (const tell of await ledger.write((tx) => members.map((member) => member(tx)))) tell();
}

/** As `ledger.write`, but writes that come together share one wait for the disk. One that throws undoes only itself. */
export function writeInGroup<Result>(ledger: Ledger, work: (tx: Transaction) => Result): Promise<Result> {
  const members = gathering.get(ledger)?.members ?? [];
  const committed = gathering.get(ledger)?.committed ?? commit(ledger, members);
  gathering.set(ledger, { members, committed });
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  committed.catch(reject);
  members.push((tx) => {
    tx.run('SAVEPOINT member');
    try {
      const result = work(tx);
      tx.run('RELEASE member');
      return () => resolve(result);
    } catch (error) {
      // If SQLite has already undone the whole transaction, this throws, and the group fails as one.
      tx.run('ROLLBACK TO member');
      tx.run('RELEASE member');
      return () => reject(error);
    }
  });
  return promise;
}
