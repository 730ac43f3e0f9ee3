import { armOfRepeat } from '../../../shared/model/experiment.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { MIN_EVENTS } from '../../../shared/scoring/verdict.ts';
import { idAt, readEntry } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { FRESH_QUOTES } from '../../scoring/table/flags.ts';
import { findModel } from '../forecasters/configured.ts';
import type { Prompt } from '../prompts/versions.ts';
import type { RunOrder, Way } from '../runs/plan.ts';
import { type AnyDesign, armsOf, calledIn, hasArms, modelIn } from './design.ts';
import type { GridDefinition } from './grid-design.ts';
import { type Drawn, suitableEvents } from './sample.ts';
import { partsSeen } from './seen.ts';

function partsOf(db: Reader, forecast: number): string[] {
  const { id, body } = readEntry(db, forecast, 'forecast');
  return partsSeen(db, body).map((_, at) => `${id} ${at + 1}`);
}

function subjectsOf(db: Reader, kind: string, sample: Drawn[]): RunOrder['subjects'] {
  return sample.flatMap(({ event, round, forecasts }) => {
    const { title } = getEvent(db, event);
    const subjects =
      kind === 'recall'
        ? [String(round)]
        : forecasts.flatMap((seq) => (kind === 'leak' ? partsOf(db, seq) : idAt(db, seq)));
    return subjects.map((subject) => ({ kind, subject, title, event }));
  });
}

function waysOf({ contexts, repeats, shape }: GridDefinition, prompts: Prompt[]): Way[] {
  const arms = Array.from({ length: repeats }, (_, at) => armOfRepeat(at + 1, shape !== undefined));
  return arms.flatMap((arm) => contexts.flatMap((mode) => prompts.map((prompt) => ({ mode, prompt, arm }))));
}

/** What a design asks of the run queue. */
export function orderOf(ledger: Ledger, design: AnyDesign, maxCostUsd: number | null): RunOrder {
  const { db } = ledger;
  const { name, definition, sample, prompts } = design;
  const forecasters = calledIn(definition);
  const models = design.models && forecasters.map((one) => modelIn(ledger, design.models, one));
  const order = { title: `Study: ${name}`, study: name, maxCostUsd, forecasters, models };
  const key = `${definition.kind} ${name}`;
  if (definition.kind !== 'grid' && !hasArms(definition))
    return { ...order, key, subjects: subjectsOf(db, definition.kind, sample) };
  const asked = {
    ...order,
    rounds: sample.map(({ round }) => idAt(db, getRound(db, round).entry)),
    contexts: new Map(sample.map(({ round, context }) => [round, context])),
  };
  if (definition.kind !== 'grid') return { ...asked, ways: armsOf({ ...design, definition }).asked };
  const isBacktest = definition.status === 'resolved';
  return { ...asked, title: `Experiment: ${name}`, key, isBacktest, ways: waysOf(definition, prompts) };
}

function countStale(db: Reader, sample: Drawn[], now: number): number {
  return sample.filter(({ event, round }) => {
    const row = getEvent(db, event);
    return isOpenAt(row, now) && !row.frozen && now - (getRound(db, round).takenAt ?? 0) >= FRESH_QUOTES;
  }).length;
}

export function warningsOf(ledger: Ledger, { definition, sample, models }: AnyDesign): string[] {
  const warnings: string[] = [];
  if (sample.length < (definition.events ?? 0)) {
    const wanted = formatCount(definition.events ?? 0);
    warnings.push(
      `The sample has ${formatCount(sample.length)} of ${wanted} events: there are no more ${suitableEvents(definition)}.`,
    );
  }
  if (sample.length < MIN_EVENTS && definition.kind !== 'grid')
    warnings.push(`Under ${MIN_EVENTS} events, no difference is called real.`);
  const stale =
    definition.kind === 'grid' && definition.status === 'open' ? countStale(ledger.db, sample, ledger.now()) : 0;
  if (stale > 0)
    warnings.push(
      `The prices of ${countOf(stale, 'event')} are over an hour old, so answers given now are not compared with them. For fresh ones, run "reckoner sync" before its first run.`,
    );
  for (const name of definition.forecasters) {
    const settings = (models?.find((one) => one.name === name) ?? findModel(ledger, name))?.settings;
    if (definition.kind === 'elicitation' && definition.votes > 0 && settings?.temperature === 0) {
      warnings.push(`"${name}" has a temperature of 0, so its votes will hardly differ.`);
    }
    if (definition.kind === 'judge' && settings?.model === modelIn(ledger, models, definition.judge).settings.model) {
      warnings.push(`The judge is the same model as "${name}", and may favour its own style.`);
    }
  }
  return warnings;
}
