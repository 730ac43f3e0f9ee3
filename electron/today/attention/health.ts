import { MINUTE } from '../../../shared/model/time.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Cause } from './causes.ts';

export interface Health {
  /** With `attention` the arena works, though something needs its owner. */
  state: 'ok' | 'attention' | 'starting' | 'failing';
  causes: Pick<Cause, 'title' | 'body' | 'isFailing'>[];
}

/** A look falls due every minute. */
const STALE = 5 * MINUTE;

const looks = new WeakMap<Dependencies, { at: number; causes: Health['causes'] }>();

export function noteLook(deps: Dependencies, causes: Cause[]): void {
  looks.set(deps, {
    at: performance.now(),
    causes: causes.map(({ title, body, isFailing }) => ({ title, body, isFailing })),
  });
}

const failing = (title: string, body: string): Health => ({
  state: 'failing',
  causes: [{ title, body, isFailing: true }],
});

/** What the last look found. It reads nothing from disk, so anyone may ask as often as they like. */
export function healthOf(deps: Dependencies): Health {
  if (deps.ledger.isReadOnly) return failing('Nothing can be recorded', 'The workspace is read-only.');
  const look = looks.get(deps);
  if (!look) return { state: 'starting', causes: [] };
  if (performance.now() - look.at > STALE)
    return failing('Background work has stopped', 'Another program may have locked the ledger.');
  const { causes } = look;
  return { state: causes.some(({ isFailing }) => isFailing) ? 'failing' : causes[0] ? 'attention' : 'ok', causes };
}
