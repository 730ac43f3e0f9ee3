import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { type Gathered, hasFailed } from '../../../shared/contract/research.ts';
import type { Search } from '../../../shared/model/context.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { DAY } from '../../../shared/model/time.ts';
import { idAt } from '../../ledger/entries.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { askModel } from '../ask.ts';
import type { Budget } from '../calls/spend.ts';
import { type Brief, readBrief } from '../prompts/brief.ts';
import { type Ask, rankResults, type Selection, writeQueries } from './agent.ts';
import type { SearchCall } from './back-ends/back-end.ts';
import { currentContext, isOwn, removedSources } from './contexts.ts';
import { freezeFailure, freezeSearch } from './freeze.ts';
import { isPast, roundFor, type Subject, type TimedRound } from './moment.ts';
import { type Haul, resultsOf, searchBackEnd } from './search.ts';
import { readResearchSettings } from './settings.ts';
import { type Candidate, countDropped, type Dropped, sift } from './sift.ts';
import { plainQuery } from './words.ts';

export type GatherRequest = Subject & {
  /** The search model's calls count against it. Once it is spent, the search goes on without the model. */
  budget?: Budget;
  signal?: AbortSignal;
  report?: ReportProgress;
};

interface Gathering extends SearchCall {
  request: GatherRequest;
  round: TimedRound;
  brief: Brief;
  warnings: string[];
  /** The forecaster version of the search model, once it has answered. */
  answeredBy?: string;
}

/** One step of the search model's. Null where there is no model, or it failed, which a warning then says. */
async function withModel<T>(gathering: Gathering, fallback: string, step: (ask: Ask) => Promise<T>): Promise<T | null> {
  const { deps, settings, round, signal, request } = gathering;
  if (settings.model === null) return null;
  const question = {
    forecaster: settings.model,
    round: idAt(deps.ledger.db, round.entry),
    budget: request.budget,
    signal,
  };
  try {
    return await step(async (text) => {
      const reply = await askModel(deps, { ...question, text });
      gathering.answeredBy = reply.forecaster;
      return reply.text;
    });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    gathering.warnings.push(`The search model could not be used, so ${fallback}. ${error.message}`);
    return null;
  }
}

/** The steps are the round, the queries, each back end, and the ranking. */
function announce({ request, settings }: Pick<Gathering, 'request' | 'settings'>, stage: string, done: number): void {
  request.report?.({ stage, done, total: settings.backEnds.length + 3 });
}

async function searchAll(gathering: Gathering, queries: string[]): Promise<Haul[]> {
  let done = 2;
  announce(gathering, 'Searching the news', done);
  const hauls = await Promise.all(
    gathering.settings.backEnds.map(async (id) => {
      const found = await searchBackEnd(gathering, id, queries);
      announce(gathering, 'Searching the news', ++done);
      return found;
    }),
  );
  const warnings = hauls.flat().flatMap(({ pages }) => pages.flatMap(({ warning }) => warning ?? []));
  gathering.warnings.push(...new Set(warnings));
  return hauls.flat();
}

async function select(gathering: Gathering, candidates: Candidate[], mayRank: boolean): Promise<Selection> {
  const { brief, settings } = gathering;
  const most = settings.maxSources;
  if (mayRank && candidates.length > 0) {
    announce(gathering, 'Ranking and summarising', settings.backEnds.length + 2);
    const ranked = await withModel(gathering, 'the results are unranked', (ask) =>
      rankResults(ask, brief, candidates, most),
    );
    if (ranked) return ranked;
  }
  const dropped: Dropped = {};
  countDropped(dropped, 'surplus', candidates.length - most);
  return { chosen: candidates.slice(0, most), dropped, warnings: [] };
}

async function begin(deps: Dependencies, request: GatherRequest): Promise<Gathering> {
  const { signal } = request;
  const settings = readResearchSettings(deps.ledger.db);
  if (settings.backEnds.length === 0) throw new UserError('Every search back end is off. Turn one on in Settings.');
  announce({ request, settings }, 'Reading the event', 0);
  const { round, warning } = await roundFor(deps, request, signal);
  const brief = readBrief(deps.ledger.db, { round: round.seq, roundEntry: round.entry, context: null, mode: 'none' });
  const span = { from: round.takenAt - settings.lookBackDays * DAY, until: round.takenAt };
  return { deps, settings, signal, ...span, request, round, brief, warnings: warning ? [warning] : [] };
}

/**
 * Searches the news as of a round, and freezes what it finds into that round's next context. If every back end fails,
 * the failure is recorded, the earlier sources stay, and it throws a `UserError`. A cancelled search makes no context.
 */
export async function gatherSources(deps: Dependencies, request: GatherRequest): Promise<Gathered> {
  const { ledger } = deps;
  const gathering = await begin(deps, request);
  const { round, brief, warnings } = gathering;
  announce(gathering, 'Writing queries', 1);
  const fallback = 'the query is a plain one and the results are unranked';
  const written = await withModel(gathering, fallback, (ask) => writeQueries(ask, brief));
  const queries = written ?? [plainQuery(brief.terms)];
  const hauls = await searchAll(gathering, queries);
  request.signal?.throwIfAborted();
  const record: Search = {
    queries,
    backEnds: hauls.map((haul) => ({ name: haul.name, results: resultsOf(haul).length, error: haul.error })),
    model: written ? gathering.answeredBy : undefined,
    // Judged only now: what counts is when the results were fetched.
    retrospective: isPast(ledger, round),
    dropped: {},
    warnings,
  };
  if (hasFailed(record)) {
    await freezeFailure(ledger, round, record);
    throw new UserError(
      `The search failed, so the sources are as they were. ${hauls.map(({ error }) => error).join(' ')}`,
    );
  }
  const { candidates, dropped } = sift(hauls, {
    moment: round.takenAt,
    retrospective: record.retrospective,
    removed: removedSources(ledger.db, ledger.author, round.event),
    own: currentContext(ledger.db, round.seq).sources.filter(isOwn),
  });
  const selection = await select(gathering, candidates, written !== null);
  request.signal?.throwIfAborted();
  const search = {
    ...record,
    dropped: { ...dropped, ...selection.dropped },
    warnings: [...warnings, ...selection.warnings],
  };
  return freezeSearch(ledger, round, selection.chosen, search, gathering.settings.maxSources);
}
