import { agents } from './001-agents.ts';
import { arenas } from './001-arenas.ts';
import { challenges } from './001-challenges.ts';
import { ledger } from './001-ledger.ts';
import { markets } from './001-markets.ts';
import { merging } from './001-merging.ts';
import { projections } from './001-projections.ts';
import { rareKinds } from './001-rare-kinds.ts';
import { runs } from './001-runs.ts';
import { studies } from './001-studies.ts';
import { workState } from './001-work-state.ts';
import { access } from './002-access.ts';
import { arenas2 } from './002-arenas.ts';
import { batches } from './002-batches.ts';
import { jobs } from './002-jobs.ts';
import { markets2 } from './002-markets.ts';
import { projections2 } from './002-projections.ts';
import { runs2 } from './002-runs.ts';
import { today } from './002-today.ts';

/**
 * The migration at index n takes format n to format n + 1.
 * A released one is never edited, not even a comment in a table: `verify` compares each definition's text.
 */
export const MIGRATIONS: readonly string[] = [
  [ledger, projections, merging, rareKinds, workState, markets, runs, studies, arenas, challenges, agents].join('\n'),
  [projections2, markets2, jobs, runs2, batches, arenas2, today, access].join('\n'),
];
