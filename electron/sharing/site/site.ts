import type { SelectedRow } from '../../../shared/contract/bundles.ts';
import type { Leaderboard, ScoreSettings } from '../../../shared/contract/scores.ts';
import type { SiteSettings } from '../../../shared/contract/site.ts';
import type { ChangedOutcomes } from '../../../shared/contract/verdicts.ts';
import { required } from '../../../shared/model/errors.ts';
import { isSimulated } from '../../../shared/model/event-key.ts';
import { shape as shapes } from '../../../shared/shapes/index.ts';
import { readRoot } from '../../ledger/entries.ts';
import { countChangedOutcomes, type EventRow } from '../../ledger/queries/events.ts';
import { labelOf, readVariants, type VariantRow } from '../../ledger/queries/variants.ts';
import { memoized } from '../../ledger/sql.ts';
import type { LeftOut } from '../../scoring/table/choose.ts';
import { TRAITS } from '../../scoring/table/columns.ts';
import type { Row } from '../../scoring/table/rows.ts';
import { select, type Selection } from '../../scoring/table/select.ts';
import { selectedRows } from '../../scoring/table/selected.ts';
import { readTable, type ScoredEvent, type Source } from '../../scoring/table/table.ts';
import { withTotalsByRow } from '../../scoring/table/totals.ts';
import type { ReportFigures } from '../report/parts/scores.ts';
import { COLOURS } from '../report/parts/style.ts';
import { eventPath, forecasterPath } from './addresses.ts';
import { backedRecords, backedScores } from './backed.ts';
import type { PublicContents } from './contents.ts';
import type { Seal } from './seals.ts';

/** With all its versions and prompts. */
export interface Forecaster {
  path: string;
  name: string;
  type: VariantRow['type'];
  colour: string;
  /** Those that it answered, oldest first. */
  questions: Question[];
  /** Its rows of the scores, of every shape. */
  rows: Row[];
}

/** An event or a challenge. */
export interface Question {
  row: EventRow;
  path: string;
  status: 'open' | 'closed' | 'resolved';
  seal: Seal | undefined;
  scored: ScoredEvent;
  answeredBy: Forecaster[];
  /** Why some of its forecasts are in no score, by their seq. */
  leftOut: Map<number, LeftOut>;
  /** It differs whenever the question's line in a list would. */
  version: string;
}

/** All that a site is drawn from: one read of the ledger, at one time. */
export interface Site extends ReportFigures {
  db: Source;
  settings: SiteSettings;
  title: string;
  contents: PublicContents;
  simulated: boolean;
  selected: SelectedRow[];
  /** The rows of which its bundle holds only a part. */
  partial: SelectedRow[];
  changedOutcomes: ChangedOutcomes;
  /** Oldest first. */
  questions: Question[];
  forecasters: Forecaster[];
  /** By the seq of each variant that answered a listed question. */
  variants: Map<number, { label: string; forecaster: Forecaster }>;
  /** By a row's name in the scores, or the id in a track record. The market has none. */
  behind: Map<string, Forecaster>;
}

function statusOf({ settledAt, endedAt, scheduledClose }: EventRow, now: number): Question['status'] {
  if (settledAt !== null) return 'resolved';
  return endedAt === null && now < (scheduledClose ?? Number.POSITIVE_INFINITY) ? 'open' : 'closed';
}

export function variantsIn({ columns: { variant, traits } }: ScoredEvent): number[] {
  const own = new Set<number>();
  variant.forEach((seq, at) => seq > 0 && !((traits[at] ?? 0) & TRAITS.failed) && own.add(seq));
  return [...own].sort((a, b) => a - b);
}

/** Colours go by the order of joining, so a newcomer changes nobody's. */
function forecasterFinder(all: VariantRow[], met: Map<string, Forecaster>): (variant: VariantRow) => Forecaster {
  const order = [...new Set(all.map(forecasterPath))];
  return (variant) =>
    memoized(met, forecasterPath(variant), (path) => {
      if (!order.includes(path)) order.push(path);
      const colour = `c${order.indexOf(path) % COLOURS}`;
      return { path, name: variant.displayName, type: variant.type, colour, questions: [], rows: [] };
    });
}

function readQuestions(
  db: Source,
  contents: PublicContents,
  now: number,
  of: (variant: number) => Forecaster,
): Question[] {
  const table = new Map(readTable(db).map((event) => [event.row.seq, event]));
  // An event is scored again whenever an entry touches it, and the root then tells a restored ledger's past from this one's.
  const roots = new Map<number, string>();
  return contents.events
    .toSorted((a, b) => a.seq - b.seq)
    .map((row) => {
      const scored = required(table.get(row.seq), 'scored event');
      const [status, seal] = [statusOf(row, now), contents.seals.get(row.seq)];
      const answeredBy = [...new Set(variantsIn(scored).map(of))];
      const root = memoized(roots, scored.scoredAt, (size) => readRoot(db, size).slice(0, 16));
      const version = `${row.seq} ${root} ${status} ${seal} ${answeredBy.map(({ name, colour }) => name + colour).join()}`;
      const question = { row, path: eventPath(row.key), status, seal, scored, answeredBy, leftOut: new Map(), version };
      for (const forecaster of answeredBy) forecaster.questions.push(question);
      return question;
    });
}

/** The selection behind some scores. It notes on each question what they leave out. */
function selectionBehind(
  { scored }: PublicContents,
  settings: ScoreSettings,
  questions: Map<number, Question>,
): Selection {
  // The table holds only the listed events already.
  const view = { ...settings, filter: { ...settings.filter, events: undefined } };
  return select(scored, view, ({ row, columns }, at, why) => {
    if (row.settledAt !== null) questions.get(row.seq)?.leftOut.set(columns.seq[at] ?? 0, why);
  });
}

function diagramsOf(scores: Leaderboard, selection: Selection): ReportFigures['diagrams'] {
  const numbers = new Map(selection.rows.map(({ identity, number }) => [identity.row, number]));
  return withTotalsByRow(selection, (totals) =>
    scores.rows.map(({ row }) => totals[numbers.get(row) ?? -1]?.calibration()?.points ?? []),
  );
}

/** `partial` are the rows of which the site's bundle holds only a part. */
export function readSite(
  db: Source,
  contents: PublicContents,
  settings: SiteSettings,
  now: number,
  partial: SelectedRow[],
): Site {
  const [all, met] = [readVariants(db), new Map<string, Forecaster>()];
  const [find, bySeq] = [forecasterFinder(all, met), new Map(all.map((variant) => [variant.seq, variant]))];
  const variants: Site['variants'] = new Map();
  const named = (seq: number): { label: string; forecaster: Forecaster } => {
    const variant = required(bySeq.get(seq), 'variant');
    return { label: labelOf(variant, all), forecaster: find(variant) };
  };
  const questions = readQuestions(db, contents, now, (seq) => memoized(variants, seq, named).forecaster);

  const scores = backedScores(contents.leaderboard(), partial);
  const boards = shapes.options
    .filter((shape) => questions.some(({ row }) => row.shape === shape))
    .map((shape) => contents.records(shape));
  const byEvent = new Map(questions.map((question) => [question.row.seq, question]));
  const ofMarkets = selectionBehind(contents, scores.settings, byEvent);
  const ofShapes = boards.map((board) => selectionBehind(contents, board.settings, byEvent));
  const behind: Site['behind'] = new Map();
  for (const [seq, { forecaster }] of variants) behind.set(bySeq.get(seq)?.forecasterId ?? '', forecaster);
  for (const row of [ofMarkets, ...ofShapes].flatMap(({ rows }) => rows)) {
    if (!row.variant) continue;
    const forecaster = find(row.variant);
    forecaster.rows.push(row);
    behind.set(row.identity.row, forecaster).set(row.identity.forecasterId, forecaster);
  }
  return {
    db,
    settings,
    title: settings.title ?? settings.arena ?? 'Forecast record',
    contents,
    scores,
    trackRecords: boards.flatMap(({ records }) => backedRecords(records, partial)),
    partial,
    diagrams: diagramsOf(scores, ofMarkets),
    simulated: questions.some(({ row }) => isSimulated(row.key)),
    selected: selectedRows(db).filter(({ forecasterId }) => behind.has(forecasterId)),
    changedOutcomes: countChangedOutcomes(db, contents.events),
    questions,
    forecasters: [...met.values()].sort((a, b) => a.name.localeCompare(b.name, 'en')),
    variants,
    behind,
  };
}

/** Those who have answered. One that is derived, or whose calls only failed, has a page for its row alone. */
export function entrantsOf({ forecasters }: Site): Forecaster[] {
  return forecasters.filter(({ questions }) => questions.length > 0);
}
