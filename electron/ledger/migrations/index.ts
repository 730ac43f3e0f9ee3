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
import { archive } from './002-archive.ts';
import { batches } from './002-batches.ts';
import { cutoffs } from './002-cutoffs.ts';
import { exits } from './002-exits.ts';
import { imports } from './002-imports.ts';
import { invitations } from './002-invitations.ts';
import { links } from './002-links.ts';
import { missedRounds } from './002-missed-rounds.ts';
import { prices } from './002-prices.ts';
import { questions } from './002-questions.ts';
import { replays } from './002-replays.ts';
import { runPlans } from './002-runs.ts';
import { steps } from './002-steps.ts';
import { team } from './002-team.ts';
import { today } from './002-today.ts';
import { verdicts } from './002-verdicts.ts';

/**
 * The migration at index n takes format n to format n + 1.
 * A released one is never edited, not even a comment in a table: `verify` compares each definition's text.
 */
export const MIGRATIONS: readonly string[] = [
  [ledger, projections, merging, rareKinds, workState, markets, runs, studies, arenas, challenges, agents].join('\n'),
  [
    missedRounds,
    cutoffs,
    questions,
    prices,
    steps,
    runPlans,
    batches,
    verdicts,
    archive,
    exits,
    replays,
    team,
    today,
    imports,
    invitations,
    links,
  ].join('\n'),
];
