import { heavy, type Routes } from '../platform/routes.ts';
import { showBook } from './positions/book.ts';
import { exitPosition } from './positions/exit.ts';
import { takePosition } from './positions/take.ts';
import { stateRule } from './state-rule.ts';

export const claims: Routes<'claims'> = {
  list: heavy(async () => (await import('./list.ts')).listClaims),
  count: heavy(async () => (await import('./list.ts')).countClaims),
  exposure: heavy(async () => (await import('./exposure.ts')).measureExposure),
  drift: heavy(async () => (await import('./drift.ts')).listDrift),
  positions: heavy(async () => (await import('./positions/view.ts')).listPositions),
  orderBook: ({ deps, input, signal }) => showBook(deps, input.claim, signal),
  takePosition: ({ deps, input, signal }) => takePosition(deps, input, signal),
  exitPosition: ({ deps, input, signal }) => exitPosition(deps, input, signal),
  stateRule: ({ deps, input }) => stateRule(deps.ledger, input),
};
