import { WITHHELD_TEXT } from '../../../shared/model/common.ts';
import type { Body } from '../../../shared/model/entry.ts';
import { toMillis } from '../../../shared/model/time.ts';
import { draftAt, readEntry } from '../../ledger/entries.ts';
import type { HeldText } from '../../ledger/fields.ts';
import { isAmong } from '../../ledger/queries/names.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import { memoized } from '../../ledger/sql.ts';
import { wasAskedAs } from '../../scoring/table/choices.ts';
import { type Columns, type Table, tableOf } from '../bundles/format/columns.ts';
import type { Scope } from './scope.ts';
import type { ReadText } from './texts.ts';

type CallKind = 'attempt' | 'step';

interface Line<Kind extends CallKind> {
  id: string;
  body: Body<Kind>;
  /** The number of the forecast that it led to. */
  number: number | undefined;
  event: string;
  forecaster: string | undefined;
  error: string | undefined;
  servedModel: string | undefined;
  read: ReadText;
}

const ABOUT: Columns<Line<CallKind>> = {
  forecast: ['integer', ({ number }) => number],
  event: ['text', ({ event }) => event],
  forecaster: ['text', ({ forecaster }) => forecaster],
  follows: ['text', ({ body }) => body.follows],
  time: ['time', ({ body }) => toMillis(body.written.at)],
  latency_ms: ['long', ({ body }) => body.latencyMs],
  cost_usd: ['number', ({ body }) => body.costUsd],
  retried: ['boolean', ({ body }) => body.retried === true],
  error: ['text', ({ error }) => error],
};

const CALLS: Columns<Line<'attempt'>> = {
  call_id: ['text', ({ id }) => id],
  ...ABOUT,
  purpose: ['text', ({ body }) => body.purpose],
  served_model: ['text', ({ servedModel }) => servedModel],
  input_tokens: ['long', ({ body }) => body.inputTokens],
  output_tokens: ['long', ({ body }) => body.outputTokens],
  cache_read_tokens: ['long', ({ body }) => body.cacheReadTokens],
  cache_write_tokens: ['long', ({ body }) => body.cacheWriteTokens],
  reasoning_tokens: ['long', ({ body }) => body.reasoningTokens],
};

const STEPS: Columns<Line<'step'>> = {
  step_id: ['text', ({ id }) => id],
  ...ABOUT,
  tool: ['text', ({ body }) => body.tool],
  input: ['text', ({ read, body }) => read({ hash: body.input })],
  as_of: ['time', ({ body }) => toMillis(body.asOf)],
  pages: ['integer', ({ body }) => body.pages?.length ?? 0],
  self_reported: ['boolean', ({ body }) => body.selfReported === true],
};

const BEHIND = `SELECT f.seq, listed.value AS id FROM forecasts f CROSS JOIN entries e USING (seq), json_each(e.body, ?) listed
  WHERE sample IS NULL AND written_here`;

/** A frozen question is its own round. */
const EVENT_OF_ROUND = `SELECT event FROM entries CROSS JOIN round_entries e USING (seq) CROSS JOIN rounds r ON r.seq = e.round
  WHERE id = ?`;

const LISTS = {
  attempt: { field: '$.attempts', sql: 'SELECT seq FROM attempts WHERE round IS NOT NULL ORDER BY seq' },
  step: { field: '$.steps', sql: "SELECT seq FROM entries WHERE kind = 'step' ORDER BY seq" },
};

const BATCH = 500;

/** Whether a call that led to no forecast passes the filter. It has no provenance, and no forecast's time. */
function strayFilter({ db, selection }: Scope): (seq: number, forecaster: number | undefined) => boolean {
  const { filter } = selection.settings;
  if (filter.provenances?.length || filter.from || filter.to) return () => false;
  const wanted = readVariants(db).filter(
    (one) => one.arm?.study === filter.study && isAmong(filter.forecasters, one) && wasAskedAs(filter, one),
  );
  const isAnyone = ![filter.forecasters, filter.modes, filter.prompts, filter.study].some((only) => only?.length);
  return (seq, forecaster) => {
    const [variant] = db.column('SELECT variant FROM attempts WHERE seq = ? AND variant IS NOT NULL', seq);
    if (variant !== undefined) return wanted.some((one) => one.seq === variant);
    return isAnyone || wanted.some((one) => one.forecaster === forecaster);
  };
}

function* linesOf<Kind extends CallKind>(scope: Scope, kind: Kind): Generator<Line<Kind>[]> {
  const { db, numberOf, read } = scope;
  const seqs = db.column(LISTS[kind].sql);
  if (seqs.length === 0) return;
  const ledTo = new Map<string, number>();
  for (const { seq, id } of db.iterate<{ seq: number; id: string }>(BEHIND, LISTS[kind].field))
    ledTo.set(id, ledTo.get(id) || numberOf(seq));
  const [keys, passes] = [new Map(scope.events.map(({ row }) => [row.seq, row.key])), strayFilter(scope)];
  const forecasters = new Map<string, { seq: number; body: { name: string } }>();
  const textAt = (seq: number, field: 'error' | 'servedModel'): string | undefined => {
    const text = (draftAt(db, seq).body as Partial<Record<typeof field, HeldText>>)[field];
    return text && (read(text) ?? WITHHELD_TEXT);
  };
  for (let from = 0; from < seqs.length; from += BATCH) {
    yield seqs.slice(from, from + BATCH).flatMap((seq) => {
      const { id, body } = readEntry<CallKind>(db, seq, kind);
      const [event, number] = [keys.get(db.column(EVENT_OF_ROUND, body.round ?? '')[0] ?? 0), ledTo.get(id)];
      const by = body.forecaster;
      const asked = by === undefined ? undefined : memoized(forecasters, by, () => readEntry(db, by, 'forecaster'));
      if (event === undefined || (number === undefined ? !passes(seq, asked?.seq) : number === 0)) return [];
      return {
        id,
        body: body as Body<Kind>,
        number,
        event,
        forecaster: asked?.body.name,
        error: body.error && textAt(seq, 'error'),
        servedModel: 'servedModel' in body ? textAt(seq, 'servedModel') : undefined,
        read,
      };
    });
  }
}

/** The calls of models, and of tools, about the tables' events. */
export function callTables(scope: Scope): { calls: Table; steps: Table } {
  return { calls: tableOf(CALLS, linesOf(scope, 'attempt')), steps: tableOf(STEPS, linesOf(scope, 'step')) };
}
