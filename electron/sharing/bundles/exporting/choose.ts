import type { BundleFilter, ExportOptions } from '../../../../shared/contract/bundles.ts';
import type { Standing } from '../../../../shared/model/common.ts';
import type { Kind } from '../../../../shared/model/entry.ts';
import { referencesOf } from '../../../../shared/model/references.ts';
import { toMillis } from '../../../../shared/model/time.ts';
import { findSeq, readEntry, readHead } from '../../../ledger/entries.ts';
import { findEvent } from '../../../ledger/queries/events.ts';
import { originOf } from '../../../ledger/queries/origins.ts';
import { readVariants, type VariantRow } from '../../../ledger/queries/variants.ts';
import type { Reader, SqlValue } from '../../../ledger/sql.ts';
import { promptNamesOf } from '../../../scoring/table/choices.ts';
import { eventsIn, passes, requireKnown } from '../../../scoring/table/load.ts';
import { draftAt } from '../drafts.ts';

/** Kinds that a filter picks, or that go only when referred to. Any other kind goes with what it is about. */
const PICKED_KINDS: Kind[] = [
  'question',
  'amendment',
  'round',
  'context',
  'forecaster',
  'prompt',
  'attempt',
  'forecast',
  'resolution',
  'challenge',
  'submission',
  'checkpoint',
  'receipt',
  'import',
  'derivation',
];

/** What goes with an event, whichever of its forecasts do. A round's prices depend on all of its entries. */
const EVENT_PARTS = `SELECT seq FROM versions WHERE event = ? UNION ALL SELECT seq FROM resolutions WHERE event = ?
  UNION ALL SELECT e.seq FROM rounds r JOIN round_entries e ON e.round = r.seq WHERE event = ?
  UNION ALL SELECT context FROM rounds WHERE event = ? AND context IS NOT NULL`;

export interface Choice {
  /** The seqs of the entries that go, rising. */
  seqs: number[];
  /** The seqs of the challenges that are not over. */
  openChallenges: number[];
}

function seqsOf(db: Reader, sql: string, ...values: SqlValue[]): number[] {
  return db.all<{ seq: number }>(sql, ...values).map(({ seq }) => seq);
}

function anySet(...values: (string | unknown[] | undefined)[]): boolean {
  return values.some((value) => value !== undefined && value.length > 0);
}

function referredTo(db: Reader, seq: number): number[] {
  return referencesOf(draftAt(db, seq)).entries.flatMap((id) => findSeq(db, id) ?? []);
}

function wantedVariants(db: Reader, filter: BundleFilter): Set<number> {
  const variants = readVariants(db);
  const names = db.all<{ name: string }>('SELECT name FROM forecasters').map(({ name }) => name);
  requireKnown('forecaster', filter.forecasters, names);
  requireKnown('prompt', filter.prompts, variants.flatMap(promptNamesOf));
  const isWanted = (variant: VariantRow): boolean =>
    passes(filter.forecasters, variant.name) &&
    passes(filter.modes, variant.mode) &&
    (!filter.prompts?.length || promptNamesOf(variant).some((name) => passes(filter.prompts, name))) &&
    (filter.study === undefined || variant.arm?.study === filter.study);
  return new Set(variants.filter(isWanted).map(({ seq }) => seq));
}

function isInPeriod({ from, to }: BundleFilter, time: number | null): boolean {
  if (from === undefined && to === undefined) return true;
  return time !== null && time >= (toMillis(from) ?? time) && time <= (toMillis(to) ?? time);
}

/** One chosen forecast brings all that its variant said or failed to say on the event, so no revision is left behind. */
function answersOn(db: Reader, event: number, filter: BundleFilter, wanted: Set<number>): number[] {
  const forecasts = db.all<{ seq: number; variant: number; standing: Standing; time: number | null }>(
    `SELECT f.seq, variant, standing, iif(standing = 'backtest', taken_at, made_at) AS time
     FROM forecasts f JOIN rounds r ON r.seq = f.round WHERE f.event = ?`,
    event,
  );
  const attempts = db.all<{ seq: number; variant: number }>(
    'SELECT a.seq, variant FROM rounds r JOIN attempts a ON a.round = r.seq WHERE event = ? AND variant IS NOT NULL',
    event,
  );
  const chosen = anySet(filter.provenances, filter.from, filter.to)
    ? new Set(
        forecasts
          .filter(({ standing, time }) => passes<string>(filter.provenances, standing) && isInPeriod(filter, time))
          .map(({ variant }) => variant),
      ).intersection(wanted)
    : wanted;
  return [...forecasts, ...attempts].filter(({ variant }) => chosen.has(variant)).map(({ seq }) => seq);
}

/** A challenge is no event and has no prompt, mode or study, so a filter on any of those leaves all of them out. */
function chosenSubmissions(db: Reader, filter: BundleFilter): number[] {
  if (anySet(filter.events, filter.categories, filter.venues, filter.modes, filter.prompts, filter.study)) return [];
  const rows = db.all<{ seq: number; challenge: number; forecaster: number; name: string; madeAt: number }>(
    `SELECT s.seq, challenge, forecaster, name, made_at AS madeAt
     FROM submissions s JOIN forecasters f ON f.seq = s.forecaster`,
  );
  const isChosen = ({ name, madeAt }: (typeof rows)[number]): boolean =>
    passes(filter.forecasters, name) && passes(filter.provenances, 'live') && isInPeriod(filter, madeAt);
  return [...Map.groupBy(rows, ({ challenge, forecaster }) => `${challenge} ${forecaster}`).values()]
    .filter((own) => own.some(isChosen))
    .flatMap((own) => own.flatMap(({ seq, challenge }) => [seq, challenge]));
}

/** Adds rulings, settlements, assessments and the like, but none that would bring an answer which was not chosen. */
function attach(db: Reader, chosen: Set<number>): void {
  const sql = 'SELECT seq FROM entries WHERE kind NOT IN (SELECT value FROM json_each(?)) ORDER BY seq';
  const isAnswer = (seq: number): boolean =>
    db.get("SELECT 1 FROM entries WHERE seq = ? AND kind IN ('forecast', 'submission')", seq) !== undefined;
  for (const seq of seqsOf(db, sql, JSON.stringify(PICKED_KINDS))) {
    const { body } = readEntry(db, seq);
    const event = 'event' in body ? findEvent(db, body.event) : undefined;
    const subjects = [...referredTo(db, seq), ...(event ? [event.seq] : [])];
    if (subjects.some((one) => chosen.has(one)) && subjects.every((one) => chosen.has(one) || !isAnswer(one))) {
      chosen.add(seq);
    }
  }
}

function filtered(db: Reader, filter: BundleFilter): Set<number> {
  const { forecasters, provenances, modes, prompts, study, from, to } = filter;
  const picksAnswers = anySet(forecasters, provenances, modes, prompts, study, from, to);
  const wanted = wantedVariants(db, filter);
  const chosen = new Set(chosenSubmissions(db, filter));
  for (const { seq: event } of eventsIn(db, filter)) {
    const answers = answersOn(db, event, filter, wanted);
    if (picksAnswers && answers.length === 0) continue;
    for (const seq of [...answers, ...seqsOf(db, EVENT_PARTS, event, event, event, event)]) chosen.add(seq);
  }
  attach(db, chosen);
  if (chosen.size === 0) return chosen;
  for (const seq of seqsOf(db, "SELECT seq FROM entries WHERE kind = 'checkpoint'")) chosen.add(seq);
  return chosen;
}

/** Takes out open challenges and all that refers to them. A call names no challenge, so all later such calls go too. */
function keepBlind(db: Reader, chosen: Set<number>, open: number[]): void {
  const sealed = new Set(open);
  const later = "SELECT seq, body ->> 'purpose' AS purpose FROM entries WHERE seq > ? ORDER BY seq";
  const rows = open[0] === undefined ? [] : db.all<{ seq: number; purpose: string | null }>(later, open[0]);
  for (const { seq, purpose } of rows) {
    if (purpose === 'challenge') chosen.delete(seq);
    else if (referredTo(db, seq).some((one) => sealed.has(one))) sealed.add(seq);
  }
  for (const seq of sealed) chosen.delete(seq);
}

/** An entry refers only to earlier ones, so one pass backwards finds them all. */
function withReferences(db: Reader, chosen: Set<number>, size: number): number[] {
  const seqs: number[] = [];
  for (let seq = size; seq > 0; seq -= 1) {
    if (!chosen.has(seq)) continue;
    seqs.push(seq);
    for (const other of referredTo(db, seq)) chosen.add(other);
    const origin = originOf(db, seq);
    if (origin) chosen.add(origin.receipt);
  }
  return seqs.reverse();
}

/** Decides which entries a bundle holds. */
export function chooseEntries(db: Reader, { filter, includeOpenChallenges }: ExportOptions, now: number): Choice {
  const { size } = readHead(db);
  // An early cancellation opens nothing, as the question may be published again.
  const sql = `SELECT c.seq FROM challenges c LEFT JOIN entries ending ON ending.seq = c.settlement
    WHERE c.settlement IS NULL OR c.deadline > ?
      OR round(unixepoch(ending.body ->> '$.written.at', 'subsec') * 1000) < c.deadline
    ORDER BY c.seq`;
  const openChallenges = seqsOf(db, sql, now);
  const chosen = anySet(...Object.values(filter))
    ? filtered(db, filter)
    : new Set(seqsOf(db, 'SELECT seq FROM entries'));
  if (!includeOpenChallenges) keepBlind(db, chosen, openChallenges);
  const seqs = chosen.size === size ? [...chosen].sort((a, b) => a - b) : withReferences(db, chosen, size);
  return { seqs, openChallenges };
}
