import type { Stamp } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { abilitiesOf } from '../../../shared/model/forecaster.ts';
import { MINUTE, toInstant, toMillis } from '../../../shared/model/time.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { poolTrials } from '../../../shared/scoring/trials.ts';
import { type Distribution, valuesAt } from '../../../shared/shapes/distribution.ts';
import { faultInAnswer, shapeOf } from '../../../shared/shapes/index.ts';
import { stateAnswer } from '../../../shared/shapes/markets.ts';
import { LEVELS } from '../../../shared/shapes/quantiles.ts';
import { type Pooling, poolMeans } from '../../../shared/shapes/reply.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { idAt, readEntry } from '../../ledger/entries.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { mayLeave } from '../../ledger/queries/privacy.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { withOwnNonce } from '../../ledger/stamp.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { FRESH_QUOTES } from '../../scoring/table/flags.ts';
import { unpricedBackEnds } from '../agent/ceiling.ts';
import { isBatched } from '../calls/batching.ts';
import type { Model } from '../calls/model.ts';
import { thenAnswer } from '../forecasters/forecaster.ts';
import type { ForecastJob, Sample } from '../forecasters/prompted.ts';
import { type Brief, briefFor, overAllMarkets, readBrief } from '../prompts/brief.ts';
import { BUILT_IN_TEMPLATE, CHALLENGE_TEMPLATE, FORM_TEMPLATES } from '../prompts/built-in.ts';
import { type Reuse, sharedHead } from '../prompts/prefixes.ts';
import { readPrompt } from '../prompts/versions.ts';
import type { Tool, ToolScope } from '../tools/tool.ts';
import { forecasterFor } from './forecaster-for.ts';
import { type ForecastRow, type PlannedJob, samplesOf, STALE } from './jobs.ts';
import type { Keep, Task } from './kinds.ts';
import { isAnswered, reasonToSkip, standingNow } from './rounds.ts';
import { withSelfReport } from './self-report.ts';

const TIME_TO_ANSWER = 10 * MINUTE;
const ENDED_STALE = "It answered over an hour after its round's prices, so it is not compared with them.";

type Stated = Pick<Forecast, 'probabilities' | 'answer'>;

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** An answer as a forecast states it: over all of the version's markets, and citing only sources that were shown. */
function statementOf(tx: Transaction, brief: Brief, answer: Sample): Stated & Partial<Forecast> {
  const { shown, shaped } = answer;
  const given = shown?.sources ?? brief.sources?.map(({ position }) => position) ?? [];
  return {
    probabilities: overAllMarkets(brief, answer.probabilities),
    ...(brief.rule && stateAnswer(brief.rule, shaped)),
    ...answer.filledFrom,
    rationale: answer.rationale ? tx.putBlob(answer.rationale, 'private') : undefined,
    cites: unlessEmpty(answer.cites.filter((cite) => given.includes(cite))),
    sources: unlessEmpty(answer.sources ?? []),
    baseRate: answer.baseRate,
    assumptions: unlessEmpty(answer.assumptions),
    shown,
  };
}

/** What a forecast is measured by in a pool: its probabilities, or else quantiles of its answer. */
function numbersOf({ probabilities, answer }: Stated): (number | null)[] {
  return probabilities.length > 0 ? probabilities : valuesAt(answer as Distribution, LEVELS.fewest);
}

/** It is not whole where the samples make no answer together, as when two directions tie. */
function meanOf({ rule, terms }: Brief, samples: Forecast[], pooling: Pooling): Stated & { isWhole: boolean } {
  const stated = terms.markets.map((_, index) => samples.flatMap((sample) => sample.probabilities[index] ?? []));
  const probabilities = pooling(stated, terms.structure === 'exclusive');
  if (!rule) return { probabilities, isWhole: true };
  const pooled = shapeOf(rule).reply.pool(
    samples.map((sample) => stateAnswer(rule, sample.answer).answer),
    pooling,
  );
  return faultInAnswer(rule, pooled)
    ? { probabilities, isWhole: false }
    : { ...stateAnswer(rule, pooled), isWhole: true };
}

/** The mean of the samples, each market's over those that answered it, with the reasoning of the one that lies closest. */
function poolOf(tx: Transaction, { settings, brief }: ForecastJob, members: string[], written: Stamp): Forecast {
  const samples = members.map((id) => readEntry(tx, id, 'forecast').body);
  // Votes are counted, and a number has no odds.
  const isByOdds = settings.agent && brief.form !== 'vote' && brief.terms.markets.length > 0;
  const { isWhole, ...mean } = meanOf(brief, samples, isByOdds ? poolTrials : poolMeans);
  const distance = (sample: Forecast): number => {
    const own = numbersOf(sample);
    return sumOf(
      numbersOf(mean).map((value, index) => (value === null ? 0 : ((own[index] ?? value + 1) - value) ** 2)),
    );
  };
  const {
    sample,
    rationale,
    quantiles: _,
    step: __,
    ...closest
  } = samples.reduce((best, one) => (distance(one) < distance(best) ? one : best));
  const lead = `The ${isByOdds ? 'shrunk mean log-odds' : 'mean'} of ${samples.length} samples${isWhole ? '' : ' is no valid answer, so the closest one stands'}.`;
  const text = rationale ? `${lead} Sample ${sample} lies closest to it:\n\n${readBlob(tx, rationale)}` : lead;
  const attempts = [...new Set(samples.flatMap((one) => one.attempts ?? []))];
  const steps = unlessEmpty(samples.flatMap((one) => one.steps ?? []));
  const cited = new Map(samples.flatMap((one) => one.sources ?? []).map((one) => [one.url ?? one.title, one]));
  const reportedCosts = samples.flatMap((one) => one.selfReportedCostUsd ?? []);
  return {
    ...closest,
    ...(isWhole && mean),
    rationale: tx.putBlob(text, 'private'),
    attempts,
    steps,
    sources: unlessEmpty([...cited.values()]),
    sealed: closest.sealed && samples.every((one) => one.sealed),
    selfReportedCostUsd: reportedCosts.length > 0 ? sumOf(reportedCosts) : undefined,
    members,
    written,
  };
}

function isOutsideAgent(db: Reader, forecaster: number): boolean {
  const { settings } = readEntry(db, forecaster, 'forecaster').body;
  return settings !== undefined && !abilitiesOf(settings).takesPrompt;
}

/** Things change while a job waits. */
export function reasonToDrop(db: Reader, job: ForecastRow, now: number): string | null {
  const event = getEvent(db, job.event);
  const round = getRound(db, job.round);
  const standing = job.isNamed ? standingNow(event, round, now) : null;
  if (isAnswered(db, job, event, round, standing, job.isAgain ? job.context : null)) return 'Another run answered it';
  if (!mayLeave(db, event.seq, 'agents') && isOutsideAgent(db, job.forecaster)) return 'The question was made private';
  if (job.isLive && !isOpenAt(event, now)) return 'The event closed before it was asked';
  if (db.get('SELECT 1 FROM runs WHERE id = ? AND stale_at <= ?', job.run, now)) return STALE;
  return reasonToSkip(db, event, round, now);
}

function subjectOf(db: Reader, job: ForecastRow): Pick<Forecast, 'round' | 'context' | 'prompt' | 'mode' | 'arm'> {
  return {
    round: idAt(db, job.roundEntry),
    context: job.context === null ? undefined : idAt(db, job.context),
    prompt: job.prompt === null ? undefined : idAt(db, job.prompt),
    mode: job.mode,
    arm: job.study === null || job.armName === null ? undefined : { study: job.study, name: job.armName },
  };
}

/** When a live answer stops being compared with its round's prices. A challenge has none. */
function staleAt(db: Reader, job: ForecastRow): number {
  const isTimed = job.isLive && !getEvent(db, job.event).frozen;
  return isTimed ? (getRound(db, job.round).takenAt ?? -Infinity) + FRESH_QUOTES : Infinity;
}

/** Whether the prices go stale, the event closes or an arena drops the job so soon that an agent should answer now. */
function isPressed(db: Reader, job: ForecastRow, now: number): boolean {
  if (!job.isLive) return false;
  const soon = now + TIME_TO_ANSWER;
  const stale = staleAt(db, job);
  if ((now < stale && stale <= soon) || !isOpenAt(getEvent(db, job.event), soon)) return true;
  return db.get('SELECT 1 FROM runs WHERE id = ? AND stale_at <= ?', job.run, soon) !== undefined;
}

/** Appends one sample, and with the last of them the pool. */
function keepSample(job: ForecastRow, model: Model, asked: ForecastJob, sample: Sample): Keep {
  const { settings, brief } = asked;
  return (tx, evidence) => {
    const { samples } = settings;
    const earlier = samples ? samplesOf(tx, job) : [];
    const subject = subjectOf(tx, job);
    const behind = withSelfReport(tx, { forecaster: model.id, round: subject.round }, evidence, sample.reported);
    const statement = { ...subject, ...statementOf(tx, brief, sample), ...behind, sealed: sample.sealed };
    const written = withOwnNonce(evidence.written);
    const own = tx.append('forecast', {
      forecaster: model.id,
      ...statement,
      sample: samples && earlier.length + 1,
      written,
    });
    const made = [...earlier, own.id];
    const isCutShort = samples && made.length < samples;
    if (isCutShort && !asked.isPressed) return { state: 'queued' };
    const notes = [
      !samples && sample.note,
      isCutShort && `Time ran out after ${made.length} of ${samples} trials, which are pooled.`,
      settings.agent && toMillis(evidence.written.at) >= staleAt(tx, job) && ENDED_STALE,
    ];
    const { seq } = samples ? tx.append('forecast', poolOf(tx, asked, made, withOwnNonce(evidence.written))) : own;
    return { state: 'done', forecast: seq, error: notes.filter(Boolean).join(' ') || null };
  };
}

export function templateOf(db: Reader, { prompt, form }: PlannedJob, { rule }: Brief): string {
  if (prompt !== null) return readPrompt(db, prompt).template;
  if (form) return FORM_TEMPLATES[form];
  return rule ? CHALLENGE_TEMPLATE : BUILT_IN_TEMPLATE;
}

/** A backtest's moment is its round's. Where a file does not say when that was, nothing is early enough. */
function scopeOf({ round, mode, isLive }: ForecastRow, { today }: Brief, now: number): ToolScope {
  return { round, asOf: isLive ? now : (toMillis(today) ?? 0), agent: { mode, isBacktest: !isLive } };
}

/** Writing to a cache costs extra, and calls that go out together all write, so a head must serve twice as many as do. */
function reuseOf(db: Reader, { run, forecaster, prompt }: ForecastRow, model: Model, template: string): Reuse {
  const sql = 'SELECT 1 FROM jobs WHERE run = ? AND forecaster = ? AND prompt IS ? LIMIT 1 OFFSET ?';
  const { settings, options } = model;
  return {
    head: sharedHead(template, settings) !== '' && !!db.get(sql, run, forecaster, prompt, 2 * options.concurrency - 1),
    whole: !!settings.samples && !isBatched(model, db.column('SELECT is_batch FROM runs WHERE id = ?', run)[0]),
  };
}

export type ToolsFor = (db: Reader, scope: ToolScope) => Tool[];

export function forecastTask(db: Reader, job: ForecastRow, model: Model, now: number, toolsFor?: ToolsFor): Task {
  const settings = { ...model.settings, samples: job.samples ?? model.settings.samples };
  const brief = briefFor(settings, readBrief(db, job, toInstant(now)));
  const scope = { ...scopeOf(job, brief, now), leftOut: settings.agent && unpricedBackEnds(db) };
  const research = settings.agent && {
    tools: required(toolsFor, 'tools')(db, scope),
    isPressed: isPressed(db, job, now),
  };
  const template = templateOf(db, job, brief);
  const asked = {
    settings,
    brief,
    template,
    now,
    reuse: reuseOf(db, job, { ...model, settings }, template),
    ...research,
  };
  return {
    about: { purpose: 'forecast', ...subjectOf(db, job) },
    scope,
    next: (steps) =>
      thenAnswer(forecasterFor(settings)(asked, steps), (sample) => keepSample(job, model, asked, sample)),
  };
}
