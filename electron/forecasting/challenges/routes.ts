import type { Routes } from '../../platform/routes.ts';
import { estimateInquiries, startInquiries } from '../jobs/inquiries.ts';
import { orderFor } from './ask.ts';

export const challenges: Pick<Routes<'challenges'>, 'estimate' | 'ask'> = {
  estimate: ({ deps, input }) => estimateInquiries(deps, orderFor(deps.ledger, input)),
  ask: ({ deps, input }) => startInquiries(deps, orderFor(deps.ledger, input)),
};
