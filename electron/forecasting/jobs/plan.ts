import type { RunRequest } from '../../../shared/contract/runs.ts';
import { type Arm, type ContextMode, showsSources } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { EVENT_COLUMNS, type EventRow, eventNamed, getEvent } from '../../ledger/queries/events.ts';
import { type RoundRow, roundsOf } from '../../ledger/queries/rounds.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import type { Budget } from '../calls/spend.ts';
import { getActiveModel } from '../forecasters/configured.ts';
import type { Model } from '../forecasters/model.ts';
import { modeOn } from '../prompts/brief.ts';
import type { Form } from '../prompts/forms.ts';
import { activePrompt, type Prompt } from '../prompts/versions.ts';
import type { PlannedJob } from './jobs.ts';
import { isAnswered, reasonToSkip, roundNamed, standingNow } from './rounds.ts';

export interface Spending extends Pick<RunRequest, 'maxCostUsd'> {
  /** What the run is called, in place of its events. */
  title?: string;
  /** The study that it serves. The cap then holds for all of that study's runs together. */
  study?: string;
  budget?: Budget;
}

/** One way in which every forecaster of a run is asked. */
export interface Way {
  mode: ContextMode;
  prompt: Prompt;
  arm?: Arm;
  form?: Form;
  /** In place of the forecaster's own number. */
  samples?: number;
}

export interface RunOrder extends RunRequest, Spending {
  /** A study's arms, in place of `modes` and the active prompt. */
  ways?: Way[];
  /** By the seq of a round, the context to show in place of its latest. */
  contexts?: Map<number, number | null>;
  /** From this time on, its jobs are dropped and not asked. */
  staleAt?: number;
}

export interface Plan {
  models: Model[];
  ways: Way[];
  /** Round by round, so that a run which stops early has asked everyone the same. */
  jobs: PlannedJob[];
  /** By forecaster. */
  answered: Map<number, number>;
  /** Rounds, by reason. */
  skipped: Map<string, number>;
}

function add<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
  if (amount > 0) counts.set(key, (counts.get(key) ?? 0) + amount);
}

export function eventsOf(db: Reader, { events }: RunOrder): EventRow[] {
  if (!events) return db.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events WHERE shape = 'markets' ORDER BY seq`);
  return [...new Map(events.map((name) => eventNamed(db, name)).map((event) => [event.seq, event])).values()];
}

function roundsFor(db: Reader, order: RunOrder, now: number, skipped: Plan['skipped']): [EventRow, RoundRow][] {
  if (order.rounds && order.events) throw new UserError('Name events or rounds, not both.');
  if (order.rounds) {
    const rounds = new Map(order.rounds.map((id) => roundNamed(db, id)).map((round) => [round.seq, round]));
    return Array.from(rounds.values(), (round) => [getEvent(db, round.event), round]);
  }
  return eventsOf(db, order).flatMap((event) => {
    const all = roundsOf(db, event.seq);
    const asked = isOpenAt(event, now) ? all.slice(-1) : all;
    add(skipped, 'An open event is asked about in its latest round only', all.length - asked.length);
    add(skipped, 'The event has no round', all.length === 0 ? 1 : 0);
    return asked.map((round): [EventRow, RoundRow] => [event, round]);
  });
}

/** An agent brings its own prompt, so editing ours makes no new variant of it. */
export function usesPrompt({ settings }: Model): boolean {
  return settings.provider !== 'prophet-agent';
}

/** Call it inside a transaction. */
export function planRun(ledger: Ledger, order: RunOrder): Plan {
  const { db } = ledger;
  const now = ledger.now();
  const plan: Plan = {
    models: [...new Set(order.forecasters)].map((name) => getActiveModel(ledger, name)),
    ways:
      order.ways ??
      Array.from(new Set<ContextMode>(order.modes ?? ['both']), (mode) => ({ mode, prompt: activePrompt(db) })),
    jobs: [],
    answered: new Map(),
    skipped: new Map(),
  };
  const isNamed = order.events !== undefined;
  for (const [event, round] of roundsFor(db, order, now, plan.skipped)) {
    const reason = reasonToSkip(db, event, round, now);
    if (reason) {
      add(plan.skipped, reason);
      continue;
    }
    const standing = isNamed ? standingNow(event, round, now) : null;
    const place = { event: event.seq, round: round.seq, roundEntry: round.entry };
    const flags = { isLive: Number(isOpenAt(event, now)), isNamed: Number(isNamed) };
    const context = order.contexts ? (order.contexts.get(round.seq) ?? null) : round.context;
    for (const { mode, prompt, arm, form, samples = null } of plan.ways) {
      const way = {
        mode: modeOn(db, context, mode),
        study: arm?.study ?? null,
        armName: arm?.name ?? null,
        form,
        samples,
      };
      for (const model of plan.models) {
        const variant = { ...way, forecaster: model.seq, prompt: usesPrompt(model) ? prompt.seq : null };
        if (isAnswered(db, variant, round, standing)) add(plan.answered, model.seq);
        else plan.jobs.push({ ...variant, ...place, ...flags, context: showsSources(mode) ? context : null });
      }
    }
  }
  return plan;
}
