import { hash } from 'node:crypto';
import type { ReportProgress } from '../../../shared/contract/progress.ts';
import { type Gathered, hasFailed } from '../../../shared/contract/research.ts';
import type { JobState } from '../../../shared/contract/runs.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { MINUTE, toInstant, toMillis } from '../../../shared/model/time.ts';
import { idAt } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { eventNamed, getEvent } from '../../ledger/queries/events.ts';
import { requireMayLeave } from '../../ledger/queries/privacy.ts';
import { getRound, type RoundRow, readQuotes, roundsOf } from '../../ledger/queries/rounds.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { freshenRound } from '../../questions/venues/freshen.ts';
import type { Model } from '../calls/model.ts';
import type { Budget } from '../calls/spend.ts';
import { getPromptedModel } from '../forecasters/configured.ts';
import { isEnding, isToolStep, type Next, type Step, thenAnswer } from '../forecasters/forecaster.ts';
import type { Task } from '../jobs/kinds.ts';
import { runJob } from '../jobs/queue.ts';
import { roundNamed } from '../jobs/rounds.ts';
import { readBrief } from '../prompts/brief.ts';
import { searchFees, unknownFee } from '../tools/fees.ts';
import { currentContext } from '../tools/search/contexts.ts';
import { ALL_OFF, archivedNews, newsTool } from '../tools/search/news.ts';
import { backEndsFor, mayCharge, readResearchSettings } from '../tools/search/settings.ts';
import { plainQuery } from '../tools/search/words.ts';
import { isPast } from '../tools/tool.ts';
import { freezeFindings, gatherer, WITHOUT_MODEL } from './gatherer.ts';

const RESUMED_WITHIN = 15 * MINUTE;
const NOT_SEARCHED = 'a search would send its words to a search service';

/** An event by its key, or a round by its seq or the id of its entry. */
type Subject = { event: string } | { round: number | string };

type Moment = { round: RoundRow; asOf: number; warning?: string | null };

/** An open event that never had a price loses nothing by a new round, which lets it have today's news. */
async function latestRound(ledger: Ledger, key: string): Promise<RoundRow> {
  const event = getEvent(ledger.db, key);
  const rounds = roundsOf(ledger.db, event.seq);
  const latest = rounds.at(-1);
  const canRenew =
    !event.frozen && isOpenAt(event, ledger.now()) && rounds.every(({ seq }) => readQuotes(ledger.db, seq).size === 0);
  if (latest && !(canRenew && isPast(ledger, { round: latest.seq, asOf: latest.takenAt ?? -Infinity }))) return latest;
  if (!canRenew) throw new UserError(`"${event.title}" is over and has no round, so there is no moment to search for.`);
  const written = ledger.stamp();
  return ledger.write((tx) => {
    const round = tx.append('round', { question: idAt(tx, event.version), takenAt: written.at, quotes: [], written });
    const sources = latest ? currentContext(tx, latest.seq).sources : [];
    tx.append('context', { round: round.id, sources, written });
    return getRound(tx, round.seq);
  });
}

/** An open challenge is searched as of now. Later, its moment stays the last that it had in time. */
function momentOf(ledger: Ledger, round: RoundRow): Moment {
  const { db } = ledger;
  if (round.takenAt === null)
    throw new UserError(
      "This round's time is unknown, so a search could not keep later news out. Add sources by hand.",
    );
  const [event, now] = [getEvent(db, round.event), ledger.now()];
  if (!event.frozen) return { round, asOf: round.takenAt };
  if (!isOpenAt(event, now)) return { round, asOf: toMillis(currentContext(db, round.seq).asOf) ?? round.takenAt };
  // A gathering that was cut off a moment ago goes on, and keeps its moment.
  const sql = "SELECT state, subject ->> 'asOf' AS asOf FROM jobs WHERE round = ? AND kind = 'gather' ORDER BY id DESC";
  const last = db.get<{ state: JobState; asOf: number }>(sql, round.seq);
  const isUnfinished = last?.state === 'queued' || last?.state === 'running';
  return { round, asOf: isUnfinished && now - last.asOf < RESUMED_WITHIN ? last.asOf : now };
}

/** The round and the moment to search for. A live event gets a fresh round first, so that today's news is not later than it. */
async function momentFor(deps: Dependencies, subject: Subject, signal?: AbortSignal): Promise<Moment> {
  const { ledger } = deps;
  const { db } = ledger;
  if ('round' in subject) {
    const round = typeof subject.round === 'string' ? roundNamed(db, subject.round) : getRound(db, subject.round);
    requireMayLeave(db, round.event, 'search', NOT_SEARCHED);
    return momentOf(ledger, round);
  }
  const { key } = eventNamed(db, subject.event);
  requireMayLeave(db, key, 'search', NOT_SEARCHED);
  const { warning } = await freshenRound(deps, key, signal);
  return { ...momentOf(ledger, await latestRound(ledger, key)), warning };
}

type GatherRequest = Subject & {
  /** Fees and the search model's calls count against it. The search goes on without a model that does not fit. */
  budget?: Budget;
  maxCostUsd?: number;
  /** Leaves out the search model and every back end that may charge, where the user was shown no cost for them. */
  isFree?: boolean;
  /** Reads a challenge's feed alone. */
  withoutNews?: boolean;
  signal?: AbortSignal;
  report?: ReportProgress;
};

const STAGES = ['Reading the event', 'Writing queries', 'Searching the news', 'Ranking and summarising'];

function stageOf(next: Next<unknown>, steps: Step[]): number {
  if ('tool' in next) return next.tool === newsTool.name ? 2 : 0;
  return steps.some((step) => isToolStep(step, newsTool.name)) ? 3 : 1;
}

/** A search model that has been retired since it was chosen does not stop the search. */
function searchModel(ledger: Ledger, name: string | null, warnings: string[]): Model | null {
  try {
    return name === null ? null : getPromptedModel(ledger, name);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warnings.push(`${WITHOUT_MODEL} ${error.message}`);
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
  const { budget, maxCostUsd, isFree = false, withoutNews, signal, report } = request;
  const settings = readResearchSettings(db);
  let stage = 0;
  const announce = (): void => report?.({ stage: STAGES[stage] ?? '', done: stage, total: STAGES.length });
  announce();
  const { round, asOf, warning } = await momentFor(deps, request, signal);
  const key = { round: round.seq, roundEntry: round.entry, context: null, mode: 'none' } as const;
  const brief = readBrief(db, key, toInstant(asOf));
  const unpriced = budget || maxCostUsd !== undefined ? searchFees(deps).unpriced : [];
  const leftOut = isFree ? settings.backEnds.filter(mayCharge) : unpriced.map(({ id }) => id);
  const moment = { round: round.seq, asOf };
  const mayUseArchive = !withoutNews && isPast(ledger, moment);
  const usesArchive = mayUseArchive && (await archivedNews({ ...moment, deps }, plainQuery(brief.terms))).length > 0;
  const scope = { ...moment, leftOut, usesArchive };
  const readsFeed = brief.terms.resolver !== undefined;
  const readsNews = usesArchive || (!withoutNews && backEndsFor(settings, scope).length > 0);
  const omissions = isFree || withoutNews || usesArchive ? [] : unpriced.map(unknownFee);
  if (!readsFeed && !readsNews) throw new UserError(omissions.join(' ') || ALL_OFF);

  const warnings = [...(warning ? [warning] : []), ...omissions];
  // A search model may know the outcome, and would spoil what the archive keeps clean.
  const model = searchModel(ledger, isFree || !readsNews || usesArchive ? null : settings.model, warnings);
  const { maxSources } = settings;
  let gathered: Gathered | undefined;
  const freezing = { round, asOf: brief.terms.policy?.frozen ? toInstant(asOf) : undefined, maxSources, warnings };
  const task: Task = {
    about: { purpose: 'research', round: idAt(db, round.entry) },
    scope,
    next(steps) {
      const next = gatherer({ brief, model, readsFeed, readsNews, maxSources }, steps);
      if (!isEnding(next)) stage = stageOf(next, steps);
      return thenAnswer(next, (findings) => (tx, { written }) => {
        gathered = freezeFindings(tx, findings, freezing, written);
      });
    },
  };
  // A feed's address may hold a token, so the settings stand in the job as their hash.
  const asked = hash('sha256', JSON.stringify([settings, isFree, readsNews, usesArchive, round.entry]), 'hex');
  const job = { kind: 'gather', subject: JSON.stringify({ asOf, with: asked }), round: round.seq, task, model, budget };
  const error = await runJob(deps, { ...job, maxCostUsd }, { signal, onPass: announce });
  if (!gathered) throw new UserError(required(error, 'error'));
  if (!hasFailed(gathered.search)) return gathered;
  throw new UserError(
    `The search failed, so the sources are as they were. ${gathered.search.backEnds.map((one) => one.error).join(' ')}`,
  );
}
