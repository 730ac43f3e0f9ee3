import type { BundleFilter, ExportOptions } from '../../../../shared/contract/bundles.ts';
import type { Standing } from '../../../../shared/model/common.ts';
import type { Entry } from '../../../../shared/model/entry.ts';
import { CHALLENGE_NAMESPACE } from '../../../../shared/model/event-key.ts';
import { toMillis } from '../../../../shared/model/time.ts';
import { draftAt, findSeq, readEntry, readHead } from '../../../ledger/entries.ts';
import { eventNamed, findEvent } from '../../../ledger/queries/events.ts';
import { privateEvents } from '../../../ledger/queries/privacy.ts';
import { standingLinks } from '../../../ledger/queries/links.ts';
import { filterNamesOf, isAmong } from '../../../ledger/queries/names.ts';
import { originOf } from '../../../ledger/queries/origins.ts';
import { readStatements } from '../../../ledger/queries/statements.ts';
import { readVariants, type VariantRow } from '../../../ledger/queries/variants.ts';
import { referencesOf } from '../../../ledger/references.ts';
import type { Reader } from '../../../ledger/sql.ts';
import { challengesWhere, isWithdrawn, settlementOf } from '../../../questions/challenges/store.ts';
import { importFinder } from '../../../scoring/links/sources.ts';
import { promptNamesOf } from '../../../scoring/table/choices.ts';
import { passes, requireKnown } from '../../../scoring/table/load.ts';
import { listEventRows } from '../format/tables.ts';

/** Kinds that no filter picks, and that go with what they are about. The rest go when picked, or when referred to. */
const FOLLOWERS = `SELECT seq FROM entries
  WHERE kind IN ('position', 'exit', 'assessment', 'decision', 'step', 'experiment')
    AND seq NOT IN (SELECT seq FROM withdrawals) ORDER BY seq`;

/** What goes with an event, whichever of its forecasts do. A round's prices depend on all of its entries. */
const EVENT_PARTS = `SELECT seq FROM versions WHERE event = ? UNION ALL SELECT seq FROM resolutions WHERE event = ?
  UNION ALL SELECT e.seq FROM rounds r JOIN round_entries e ON e.round = r.seq WHERE event = ?
  UNION ALL SELECT seq FROM checks WHERE event = ? UNION ALL SELECT seq FROM withdrawn WHERE event = ? AND kind = 'resolution'
  UNION ALL SELECT context FROM rounds WHERE event = ? AND context IS NOT NULL`;

/** Only the other contexts of its round show whether the sources of an event's backtest were edited afterwards. */
const BACKTEST_CONTEXTS = `SELECT f.seq AS forecast, c.seq FROM forecasts f JOIN contexts c USING (round)
  WHERE event = ? AND standing = 'backtest' AND c.seq != f.context`;

/** By a round's entry and a forecaster, its forecasts and model calls there. */
const WORK_IN_ROUND = `WITH job AS (SELECT r.event, round, v.seq AS variant
    FROM round_entries e JOIN rounds r ON r.seq = round, variants v WHERE e.seq = ? AND forecaster = ?)
  SELECT seq FROM job JOIN forecasts USING (event, round, variant) UNION ALL SELECT seq FROM job JOIN attempts USING (round, variant)`;

const CHALLENGES = `SELECT seq FROM events WHERE collection = '${CHALLENGE_NAMESPACE}' ORDER BY seq`;

export interface Choice {
  /** The seqs of the entries that go, rising. */
  seqs: number[];
  /** The seqs of the challenges that are not over. */
  openChallenges: number[];
  /** How many the ledger has. None ever goes. */
  privateQuestions: number;
}

function anySet(...values: (string | unknown[] | undefined)[]): boolean {
  return values.some((value) => value !== undefined && value.length > 0);
}

function referredTo(db: Reader, entry: Pick<Entry, 'kind' | 'body'>): number[] {
  return referencesOf(entry).entries.flatMap((id) => findSeq(db, id) ?? []);
}

function wantedVariants(db: Reader, filter: BundleFilter): Set<number> {
  const variants = readVariants(db);
  const names = db.column<string>('SELECT name FROM forecasters');
  requireKnown('forecaster', filter.forecasters, [...names, ...filterNamesOf(variants)]);
  requireKnown('prompt', filter.prompts, variants.flatMap(promptNamesOf));
  const isWanted = (variant: VariantRow): boolean =>
    isAmong(filter.forecasters, variant) &&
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
function answersOn(
  db: Reader,
  event: number,
  filter: BundleFilter,
  wanted: Set<number>,
): { seq: number; variant: number }[] {
  const forecasts = db.all<{ seq: number; variant: number; standing: Standing; time: number | null }>(
    `SELECT f.seq, variant, standing, iif(standing = 'backtest', taken_at, made_at) AS time
     FROM forecasts f JOIN rounds r ON r.seq = f.round WHERE f.event = ?`,
    event,
  );
  const attempts = db.all<{ seq: number; variant: number }>(
    'SELECT a.seq, variant FROM rounds r JOIN attempts a ON a.round = r.seq WHERE event = ? AND variant IS NOT NULL',
    event,
  );
  const passing = forecasts.filter(
    ({ standing, time }) => passes<string>(filter.provenances, standing) && isInPeriod(filter, time),
  );
  const picksForecasts = anySet(filter.provenances, filter.from, filter.to);
  const chosen = picksForecasts ? wanted.intersection(new Set(passing.map(({ variant }) => variant))) : wanted;
  return [...forecasts, ...attempts].filter(({ variant }) => chosen.has(variant));
}

/** The entries that one is about. A tool call also names a round, which says nothing of whose it is. */
function subjectsOf(db: Reader, entry: Entry): number[] {
  const { body } = entry;
  if ('tool' in body && body.forecaster)
    return db.column(WORK_IN_ROUND, readEntry(db, body.round).seq, readEntry(db, body.forecaster).seq);
  const keys = [...('event' in body ? [body.event] : []), ...('sameAs' in body ? [body.sameAs] : [])];
  return [...referredTo(db, entry), ...keys.flatMap((key) => findEvent(db, key)?.seq ?? [])];
}

/** Adds rulings, assessments and the like, but none that would bring an answer which was not chosen. */
function attach(db: Reader, chosen: Set<number>, study: string | undefined): void {
  const isAnswer = (seq: number): boolean => db.get('SELECT 1 FROM forecasts WHERE seq = ?', seq) !== undefined;
  for (const seq of db.column(FOLLOWERS)) {
    const entry = readEntry(db, seq);
    // An experiment brings its whole sample, so it goes only when it is asked for.
    if ('arms' in entry.body && entry.body.name !== study) continue;
    const subjects = subjectsOf(db, entry);
    if (subjects.some((one) => chosen.has(one)) && subjects.every((one) => chosen.has(one) || !isAnswer(one))) {
      chosen.add(seq);
    }
  }
}

/** Unlike a leaderboard's, they may be of several shapes. */
function wantedEvents(db: Reader, { events: names, categories, venues, shape }: BundleFilter): number[] {
  const named = new Set(names?.map((name) => eventNamed(db, name).seq));
  const events = listEventRows(db);
  const known = (field: 'category' | 'collection'): (string | null)[] => events.map((event) => event[field]);
  requireKnown('category', categories, known('category'));
  requireKnown('venue or data set', venues, known('collection'));
  return events
    .filter((event) => event.shape === (shape ?? event.shape) && (named.size === 0 || named.has(event.seq)))
    .filter(({ category, collection }) => passes(categories, category) && passes(venues, collection))
    .map(({ seq }) => seq);
}

function filtered(db: Reader, filter: BundleFilter): Set<number> {
  const { forecasters, provenances, modes, prompts, study, from, to } = filter;
  const picksAnswers = anySet(forecasters, provenances, modes, prompts, study, from, to);
  const wanted = wantedVariants(db, filter);
  const [chosen, sent] = [new Set<number>(), new Set<number>()];
  for (const event of wantedEvents(db, filter)) {
    const answers = answersOn(db, event, filter, wanted);
    if (picksAnswers && answers.length === 0) continue;
    for (const { seq, variant } of answers) {
      chosen.add(seq);
      sent.add(variant);
    }
    for (const seq of db.column(EVENT_PARTS, event, event, event, event, event, event)) chosen.add(seq);
    for (const { forecast, seq } of db.all<{ forecast: number; seq: number }>(BACKTEST_CONTEXTS, event))
      if (chosen.has(forecast)) chosen.add(seq);
  }
  attach(db, chosen, study);
  if (chosen.size === 0) return chosen;
  // Only their files tell two tables' events from two of one table.
  const importOf = importFinder(db);
  for (const key of standingLinks(db).flatMap(({ seq, event, sameAs }) => (chosen.has(seq) ? [event, sameAs] : []))) {
    const event = findEvent(db, key);
    const from = event && chosen.has(event.seq) ? importOf(event) : undefined;
    if (from) chosen.add(from);
  }
  for (const seq of db.column("SELECT seq FROM entries WHERE kind = 'checkpoint'")) chosen.add(seq);
  // Records never go without their signer's statement.
  const signers = readVariants(db).flatMap(({ seq, signer, isMerged }) => (isMerged && sent.has(seq) ? signer : []));
  for (const [signer, { seq }] of readStatements(db)) if (signers.includes(signer)) chosen.add(seq);
  return chosen;
}

/**
 * Takes out these events and entries, and all that refers to them. Entries of the kinds `behind` them go too, unless one
 * that stays refers to them. Format 1's calls about challenges named none, so all such later ones count as behind them.
 */
function leaveOut(db: Reader, chosen: Set<number>, seqs: number[], behind = ['attempt', 'step', 'page']): void {
  if (seqs.length === 0) return;
  const keys = new Set<unknown>(seqs.flatMap((seq) => findEvent(db, seq)?.key ?? []));
  const hidden = new Set(seqs);
  const isBehind = (seq: number): boolean =>
    behind.includes(db.column<string>('SELECT kind FROM entries WHERE seq = ?', seq)[0] ?? '');
  const first = seqs.reduce((a, b) => Math.min(a, b));
  for (const seq of db.column('SELECT seq FROM entries WHERE seq >= ? ORDER BY seq', first)) {
    const draft = draftAt(db, seq);
    const { event, sameAs, purpose, round }: Record<string, unknown> = draft.body;
    const referred = referredTo(db, draft);
    if (purpose === 'challenge' && round === undefined) chosen.delete(seq);
    if (!hidden.has(seq) && !keys.has(event) && !keys.has(sameAs) && !referred.some((one) => hidden.has(one))) continue;
    hidden.add(seq);
    for (const one of referred.filter(isBehind)) chosen.delete(one);
  }
  for (const seq of hidden) chosen.delete(seq);
  // It comes back if its forecaster does.
  if (behind.includes('forecaster')) for (const seq of db.column('SELECT seq FROM cutoffs')) chosen.delete(seq);
}

/** An entry refers only to earlier ones, so one pass backwards finds them all. */
function withReferences(db: Reader, chosen: Set<number>, size: number): number[] {
  const seqs: number[] = [];
  for (let seq = size; seq > 0; seq -= 1) {
    if (!chosen.has(seq)) continue;
    seqs.push(seq);
    for (const other of referredTo(db, draftAt(db, seq))) chosen.add(other);
    const origin = originOf(db, seq);
    if (origin) chosen.add(origin.receipt);
  }
  // A version never goes without the corrections of its cutoff, nor an entry without its withdrawal, which come after it.
  const corrections = db
    .all<{ seq: number; of: number }>(
      'SELECT seq, forecaster AS "of" FROM cutoffs UNION ALL SELECT withdrawal, seq FROM withdrawn',
    )
    .filter(({ seq, of }) => chosen.has(of) && !chosen.has(seq));
  for (const { seq } of corrections) chosen.add(seq);
  return corrections.length > 0 ? withReferences(db, chosen, size) : seqs.reverse();
}

/** What stays out of a bundle whatever its filter, by seq. */
export interface Barred {
  /** So do the forecasters and prompts that served only these events. */
  privates: number[];
  /** Events, or any other entries. */
  others: number[];
  /** These go only if an entry that goes refers to them. */
  unlessNeeded?: number[];
}

/** The seqs of the entries that pass, rising. Those that it must `also` hold are named by seq. */
export function entriesPassing(db: Reader, filter: BundleFilter, barred: Barred, also: number[] = []): number[] {
  const { size } = readHead(db);
  const chosen = anySet(...Object.values(filter))
    ? filtered(db, filter).union(new Set(also))
    : new Set(Array.from({ length: size }, (_, index) => index + 1));
  leaveOut(db, chosen, barred.privates, ['attempt', 'step', 'page', 'forecaster', 'prompt']);
  leaveOut(db, chosen, barred.others);
  for (const seq of barred.unlessNeeded ?? []) chosen.delete(seq);
  return chosen.size === size ? [...chosen].sort((a, b) => a - b) : withReferences(db, chosen, size);
}

/** Decides which entries a bundle holds. */
export function chooseEntries(db: Reader, { filter, includeOpenChallenges }: ExportOptions, now: number): Choice {
  // An early cancellation opens nothing, as the question may be published again.
  const openChallenges = challengesWhere(db, CHALLENGES)
    .filter((one) => !settlementOf(db, one) || now < toMillis(one.terms.deadline) || isWithdrawn(db, one))
    .map(({ seq }) => seq);
  const privates = [...privateEvents(db)];
  const seqs = entriesPassing(db, filter, { privates, others: includeOpenChallenges ? [] : openChallenges });
  return { seqs, openChallenges, privateQuestions: privates.length };
}
