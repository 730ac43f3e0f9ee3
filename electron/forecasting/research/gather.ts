import { hash } from 'node:crypto';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { type Gathered, hasFailed } from '../../../shared/contract/research.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { idAt } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Model } from '../calls/model.ts';
import type { Budget } from '../calls/spend.ts';
import { getPromptedModel } from '../forecasters/configured.ts';
import { isEnding, isToolStep, type Next, type Step, thenAnswer } from '../forecasters/forecaster.ts';
import type { Keep, Task } from '../jobs/kinds.ts';
import { runJob } from '../jobs/queue.ts';
import { readBrief } from '../prompts/brief.ts';
import { ALL_OFF, backEndsFor, searchTool } from '../tools/search/index.ts';
import { readResearchSettings } from '../tools/search/settings.ts';
import { freezeFindings } from './freeze.ts';
import { type Findings, gatherer } from './gatherer.ts';
import { momentFor, type Subject } from './moment.ts';

export type GatherRequest = Subject & {
  /** The search model's calls count against it. Once it is spent, the search goes on without the model. */
  budget?: Budget;
  /** Leaves out the search model and every back end that may charge, where the user was shown no cost for them. */
  isFree?: boolean;
  /** Reads a challenge's feed alone. */
  withoutNews?: boolean;
  signal?: AbortSignal;
  report?: ReportProgress;
};

const STAGES = ['Reading the event', 'Writing queries', 'Searching the news', 'Ranking and summarising'];

function stageOf(next: Next<unknown>, steps: Step[]): number {
  if ('tool' in next) return next.tool === searchTool.name ? 2 : 0;
  return steps.some((step) => isToolStep(step, searchTool.name)) ? 3 : 1;
}

/** A search model that has been retired since it was chosen does not stop the search. */
function searchModel(ledger: Ledger, name: string | null, warnings: string[]): Model | null {
  try {
    return name === null ? null : getPromptedModel(ledger, name);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warnings.push(
      `The search model could not be used, so the query is a plain one and the results are unranked. ${error.message}`,
    );
    return null;
  }
}

/**
 * Searches the news as of a round, reads a challenge's feed, and freezes what it finds into the round's next context. If
 * all of them fail, that is recorded, the earlier sources stay, and it throws a `UserError`. A cancelled one makes no context.
 */
export async function gatherSources(deps: Dependencies, request: GatherRequest): Promise<Gathered> {
  const { ledger } = deps;
  const { db } = ledger;
  const { budget, isFree = false, withoutNews, signal, report } = request;
  const settings = readResearchSettings(db);
  let stage = 0;
  const announce = (): void => report?.({ stage: STAGES[stage] ?? '', done: stage, total: STAGES.length });
  announce();
  const { round, asOf, warning } = await momentFor(deps, request, signal);
  const brief = readBrief(
    db,
    { round: round.seq, roundEntry: round.entry, context: null, mode: 'none' },
    toInstant(asOf),
  );
  const scope = { round: round.seq, asOf, mayCharge: !isFree };
  const readsFeed = brief.terms.resolver !== undefined;
  const readsNews = !withoutNews && backEndsFor(settings, scope).length > 0;
  if (!readsFeed && !readsNews) throw new UserError(ALL_OFF);

  const warnings = warning ? [warning] : [];
  const model = searchModel(ledger, isFree || !readsNews ? null : settings.model, warnings);
  const { maxSources } = settings;
  let gathered: Gathered | undefined;
  const keep =
    (findings: Findings): Keep =>
    (tx, { written }) => {
      const search = { ...findings.search, warnings: [...warnings, ...(findings.search.warnings ?? [])] };
      const own = brief.terms.policy?.frozen ? toInstant(asOf) : undefined;
      gathered = freezeFindings(tx, { ...findings, search }, { round, asOf: own, maxSources, written });
    };
  const task: Task = {
    about: { purpose: 'research', round: idAt(db, round.entry) },
    scope,
    next(steps) {
      const next = gatherer({ brief, model, readsFeed, readsNews, maxSources }, steps);
      if (!isEnding(next)) stage = stageOf(next, steps);
      return thenAnswer(next, keep);
    },
  };
  // A feed's address may hold a token, so the settings stand in the job as their hash.
  const subject = JSON.stringify({
    asOf,
    with: hash('sha256', JSON.stringify([settings, isFree, readsNews, round.entry]), 'hex'),
  });
  const error = await runJob(
    deps,
    { kind: 'gather', subject, round: round.seq, task, model, budget },
    { signal, onPass: announce },
  );
  if (!gathered) throw new UserError(required(error, 'error'));
  if (!hasFailed(gathered.search)) return gathered;
  throw new UserError(
    `The search failed, so the sources are as they were. ${gathered.search.backEnds.map((one) => one.error).join(' ')}`,
  );
}
