import type { BundleFilter, ExportOptions } from '../../../../shared/contract/bundles.ts';
import type { Standing } from '../../../../shared/model/common.ts';
import type { Kind } from '../../../../shared/model/entry.ts';
import { CHALLENGE_NAMESPACE } from '../../../../shared/model/event-key.ts';
import { toMillis } from '../../../../shared/model/time.ts';
import { findSeq, readEntry, readHead } from '../../../ledger/entries.ts';
import { kindNow } from '../../../ledger/format-1/upgrade.ts';
import { findEvent } from '../../../ledger/queries/events.ts';
import { originOf } from '../../../ledger/queries/origins.ts';
import { readVariants, type VariantRow } from '../../../ledger/queries/variants.ts';
import { referencesOf } from '../../../ledger/references.ts';
import type { Reader, SqlValue } from '../../../ledger/sql.ts';
import { challengesWhere, settlementOf } from '../../../questions/challenges/store.ts';
import { isWithdrawn } from '../../../questions/challenges/visibility.ts';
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

/** Adds rulings, assessments and the like, but none that would bring an answer which was not chosen. */
function attach(db: Reader, chosen: Set<number>): void {
  const isAnswer = (seq: number): boolean => db.get('SELECT 1 FROM forecasts WHERE seq = ?', seq) !== undefined;
  for (const { seq, kind } of db.all<{ seq: number; kind: string }>('SELECT seq, kind FROM entries ORDER BY seq')) {
    if (PICKED_KINDS.some((picked) => picked === kindNow(kind))) continue;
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
  const chosen = new Set<number>();
  const challenges = anySet(filter.events, filter.categories, filter.venues)
    ? []
    : seqsOf(db, 'SELECT seq FROM events WHERE sealed');
  for (const event of [...eventsIn(db, filter).map(({ seq }) => seq), ...challenges]) {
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
  const openChallenges = challengesWhere(
    db,
    `SELECT seq FROM events WHERE collection = '${CHALLENGE_NAMESPACE}' ORDER BY seq`,
  )
    .filter((one) => !settlementOf(db, one) || now < toMillis(one.terms.deadline) || isWithdrawn(db, one))
    .map(({ seq }) => seq);
  const chosen = anySet(...Object.values(filter))
    ? filtered(db, filter)
    : new Set(seqsOf(db, 'SELECT seq FROM entries'));
  if (!includeOpenChallenges) keepBlind(db, chosen, openChallenges);
  const seqs = chosen.size === size ? [...chosen].sort((a, b) => a - b) : withReferences(db, chosen, size);
  return { seqs, openChallenges };
}
