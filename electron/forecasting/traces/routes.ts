import type { Routes } from '../../platform/routes.ts';
import { listTraces } from '../../questions/traces/find.ts';
import { readStoredPage } from '../../questions/traces/steps.ts';
import { readToolCall, readTrace } from './trace.ts';

export const traces: Routes<'traces'> = {
  list: ({ deps, input }) => deps.ledger.read((db) => listTraces(db, input.event)),
  get: ({ deps, input }) => deps.ledger.read((db) => readTrace(db, input.id, input.baseline)),
  step: ({ deps, input }) => readToolCall(deps.ledger.db, input.id),
  page: ({ deps, input }) => readStoredPage(deps.ledger.db, input.id),
};
