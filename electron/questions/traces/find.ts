import type { TraceHead } from '../../../shared/contract/traces.ts';
import type { Standing } from '../../../shared/model/common.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { idAt, readEntry } from '../../ledger/entries.ts';
import { eventNamed } from '../../ledger/queries/events.ts';
import { finalFailuresOf } from '../../ledger/queries/forecasts.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import { labelOf, readVariants, type VariantRow } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import type { Disclosed } from '../../platform/routes.ts';

export type Call = Entry<'attempt' | 'step'>;

/** A forecast, or with no standing the last of some calls that led to none. */
export interface Subject {
  seq: number;
  round: number;
  variant: number;
  madeAt: number | null;
  standing: Standing | null;
}

/** The calls behind one answer, or one try that gave none. */
export interface Chain {
  calls: Call[];
  answer?: Forecast;
}

const FORECASTS = 'SELECT seq, round, variant, made_at AS madeAt, standing FROM forecasts JOIN entries USING (seq)';
const IN_JOB = 'event = (SELECT event FROM rounds WHERE seq = ?) AND round = ? AND variant = ?';

export function headOf(db: Reader, subject: Subject, variants: VariantRow[]): TraceHead {
  const variant = required(
    variants.find(({ seq }) => seq === subject.variant),
    'variant',
  );
  return {
    id: idAt(db, subject.seq),
    forecaster: variant.displayName,
    label: labelOf(variant, variants),
    round: idAt(db, subject.round),
    roundAt: toInstant(getRound(db, subject.round).takenAt),
    madeAt: toInstant(subject.madeAt),
    standing: subject.standing,
  };
}

export function listTraces(db: Reader, name: string): Disclosed<TraceHead[]> {
  const { seq, key } = eventNamed(db, name);
  const sql = `${FORECASTS} WHERE event = +? AND sample IS NULL
    AND (json_array_length(body, '$.attempts') > 0 OR json_array_length(body, '$.steps') > 0)`;
  const failures = finalFailuresOf(db, seq).map((row) => ({ ...row, standing: null }));
  const variants = readVariants(db);
  const heads = [...db.all<Subject>(sql, seq), ...failures]
    .sort((a, b) => (b.madeAt ?? 0) - (a.madeAt ?? 0) || b.seq - a.seq)
    .map((subject) => headOf(db, subject, variants));
  return { result: heads, events: heads.length > 0 ? [key] : [] };
}

/** A trial or a call stands for the whole forecast that it went into. */
export function findSubject(db: Reader, id: string): Subject {
  const { seq } = readEntry(db, id, 'forecast', 'attempt');
  const own = db.get<Subject>(
    `${FORECASTS} WHERE seq = ?
     UNION ALL SELECT seq, round, variant, made_at, NULL FROM attempts WHERE seq = ? AND round + variant IS NOT NULL`,
    seq,
    seq,
  );
  if (!own) throw new UserError(`The call ${id} asked for no forecast, so it has no trace of its own.`);
  const whole = `${FORECASTS} WHERE ${IN_JOB} AND sample IS NULL
    AND ? IN (SELECT id UNION ALL SELECT value FROM json_each(body, '$.members')
      UNION ALL SELECT value FROM json_each(body, '$.attempts'))`;
  return db.get<Subject>(whole, own.round, own.round, own.variant, id) ?? { ...own, standing: null };
}

function chainOf(db: Reader, answer: Forecast): Chain {
  const calls = [...(answer.attempts ?? []), ...(answer.steps ?? [])].map((id) => readEntry(db, id, 'attempt', 'step'));
  return { answer, calls };
}

/** All that a variant did in a round which went into no whole forecast: its finished trials, and each try that broke off. */
function unfinished(db: Reader, { round, variant }: Subject): Chain[] {
  const forecasts = db
    .column(`SELECT seq FROM forecasts WHERE ${IN_JOB} ORDER BY seq`, round, round, variant)
    .map((seq) => readEntry(db, seq, 'forecast'));
  const pooled = new Set(forecasts.flatMap(({ body }) => body.members ?? []));
  const trials = forecasts.filter(({ id, body }) => body.sample !== undefined && !pooled.has(id));
  const answered = new Set(forecasts.flatMap(({ body }) => [...(body.attempts ?? []), ...(body.steps ?? [])]));
  const chains = new Map<string, Chain>();
  for (const seq of db.column(
    'SELECT seq FROM attempts WHERE round = ? AND variant = ? ORDER BY seq',
    round,
    variant,
  )) {
    const calls: Call[] = [];
    let id: string | undefined = idAt(db, seq);
    while (id !== undefined && !chains.has(id) && !answered.has(id)) {
      const call: Call = readEntry(db, id, 'attempt', 'step');
      calls.push(call);
      id = call.body.follows;
    }
    const chain = chains.get(id ?? '') ?? { calls: [] };
    chain.calls.push(...calls);
    for (const call of calls) chains.set(call.id, chain);
  }
  return [...trials.map(({ body }) => chainOf(db, body)), ...new Set(chains.values())];
}

/** A call that several share is kept in the first alone, so that its cost counts once. */
function inOrder(chains: Chain[]): Chain[] {
  const met = new Set<string>();
  const endOf = ({ calls }: Chain): number => calls.at(-1)?.seq ?? 0;
  return chains
    .map((chain) => ({ ...chain, calls: chain.calls.toSorted((a, b) => a.seq - b.seq) }))
    .sort((a, b) => endOf(a) - endOf(b))
    .map((chain) => ({ ...chain, calls: chain.calls.filter(({ id }) => !met.has(id) && met.add(id)) }));
}

export function chainsOfForecast(db: Reader, body: Forecast): Chain[] {
  const members = body.members?.map((id) => readEntry(db, id, 'forecast').body);
  return inOrder((members ?? [body]).map((one) => chainOf(db, one)));
}

export function chainsOf(db: Reader, subject: Subject): Chain[] {
  if (subject.standing === null) return inOrder(unfinished(db, subject));
  return chainsOfForecast(db, readEntry(db, subject.seq, 'forecast').body);
}
