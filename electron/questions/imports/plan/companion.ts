import { makeEventKey } from '../../../../shared/model/event-key.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { findEvent } from '../../../ledger/queries/events.ts';
import { quoted } from '../notes.ts';
import { FORECASTBENCH, roundOfSet } from '../question-sets.ts';
import type { StagedEvent } from '../staged.ts';
import type { Plan } from './plan.ts';

/** The ForecastBench question set that a file of forecasts or resolutions belongs to. */
export interface Companion {
  questionSet: string;
  due: number;
  /** Forecasts join the set's rounds, so they need it. Outcomes can wait in the ledger for their questions. */
  isNeeded: boolean;
  skipBadRows: boolean;
}

function inRound(event: StagedEvent, takenAt: number): StagedEvent {
  const rounds = new Map(event.rounds.values().map((round) => [takenAt, { ...round, takenAt }]));
  return { ...event, wordedAt: takenAt, rounds };
}

/** Puts forecasts in the rounds of their question set, and tells of the questions that the ledger lacks. */
export function joinCompanion(plan: Plan, companion: Companion, events: StagedEvent[]): StagedEvent[] {
  const { questionSet, due, isNeeded, skipBadRows } = companion;
  const lacking: StagedEvent[] = [];
  const joined = events.flatMap((event) => {
    const held = findEvent(plan.db, makeEventKey(FORECASTBENCH, event.id));
    const round = held && roundOfSet(plan.db, held.seq, due);
    if (round) return isNeeded ? inRound(event, round.takenAt) : event;
    lacking.push(event);
    return isNeeded ? [] : event;
  });
  const [first] = lacking;
  if (!first) return joined;
  const lack = `This workspace lacks ${countOf(lacking.length, 'question')} of ${questionSet}, such as ${quoted(first.id)}.`;
  const place = { row: first.row };
  if (!isNeeded)
    plan.notes.warnings.add(`${lack} Their outcomes are kept, and scored once you import that set.`, place);
  else if (joined.length === 0) {
    plan.waitsFor = questionSet;
    plan.notes.problems.add(`Import the question set ${questionSet} first: these forecasts answer its questions.`);
  } else if (skipBadRows) plan.notes.warnings.add(`${lack} Their forecasts were skipped.`, place);
  else plan.notes.problems.add(lack, { ...place, option: 'skipBadRows' });
  return joined;
}
