import type { TrailEntry } from '../../../shared/contract/events.ts';
import type { Body, Entry, Kind } from '../../../shared/model/entry.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { countOf } from '../../../shared/model/format.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { readEntry } from '../../ledger/entries.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import { type EventRow, eventNamed } from '../../ledger/queries/events.ts';
import { firstVariantOf } from '../../ledger/queries/variants.ts';
import { isWithdrawnEntry } from '../../ledger/queries/withdrawals.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOwner } from '../../ledger/teammates.ts';
import type { Disclosed } from '../../platform/routes.ts';

function nameOf(db: Reader, forecaster: string): string {
  const { seq, body } = readEntry(db, forecaster, 'forecaster');
  return firstVariantOf(db, seq)?.displayName ?? body.name;
}

const RULINGS = {
  resolution: 'Which resolution stands',
  withdrawal: 'An import is withdrawn',
};

function rulingIn(body: Body<'decision'>): string {
  if (body.type === 'sameEvent')
    return `${body.event} and ${body.sameAs} are ${body.markets?.length === 0 ? 'not ' : ''}linked`;
  return body.type === 'structure' ? `Its markets are ${body.structure}` : RULINGS[body.type];
}

/** No summary holds a price or a probability, so the trail can be read blind. */
const summarisers: { [K in Kind]?: (body: Body<K>, db: Reader) => string } = {
  question: ({ markets, rule }) => (rule ? 'The frozen rule' : `The rule, with ${countOf(markets.length, 'market')}`),
  amendment: ({ markets }) => `A new version, with ${countOf(markets.length, 'market')}`,
  round: ({ quotes }) => countOf(quotes.length, 'quote'),
  context: ({ sources }) => countOf(sources.length, 'source'),
  attempt: ({ forecaster, purpose, error }, db) =>
    `${nameOf(db, forecaster)}: ${purpose} call${error ? ', failed' : ''}`,
  forecast: ({ forecaster, sample, revises, arm }, db) =>
    `${nameOf(db, forecaster)}${arm ? `, in the study ${arm.study}` : ''}${sample ? `, sample ${sample}` : ''}${revises ? ', a revision' : ''}`,
  assessment: ({ assessor, type }, db) =>
    `${nameOf(db, assessor)}: ${{ judge: 'judged a rationale', recall: 'recall', leak: 'looked for leaks' }[type]}`,
  resolution: ({ outcomes, replaces, cancelled, outcome, value }) =>
    `${cancelled ? 'Cancelled' : (outcome ?? value ?? `${countOf(outcomes.length, 'market')} final`)}${replaces ? `: ${replaces.reason}` : ''}`,
  // Its reason is a person's note, and a link may be to a private question.
  decision: (body, db) => (isOwner(db) ? `${rulingIn(body)}: ${body.reason}` : 'A ruling'),
  position: ({ forecast, agent }, db) =>
    `${agent ? `${agent}'s` : 'A'} paper position on a forecast by ${nameOf(db, readEntry(db, forecast, 'forecast').body.forecaster)}`,
  exit: () => 'A sale from a paper position',
};

function summarise<K extends Kind>(db: Reader, entry: Entry<K>): string {
  return summarisers[entry.kind]?.(entry.body, db) ?? '';
}

/** These kinds are few and have no projection. A ruling names its event only through the resolution that stands. */
const DECISIONS = `SELECT seq FROM entries WHERE kind = 'decision' AND ((SELECT key FROM own) IN (body ->> 'event', body ->> 'sameAs')
  OR body ->> 'stands' IN (SELECT id FROM resolutions JOIN entries USING (seq) WHERE event = (SELECT seq FROM own)))`;
const POSITIONS = `SELECT seq FROM entries WHERE kind = 'position'
  AND body ->> 'forecast' IN (SELECT id FROM forecasts JOIN entries USING (seq) WHERE event = (SELECT seq FROM own))`;
const EXITS = `SELECT seq FROM entries WHERE kind = 'exit'
  AND body ->> 'position' IN (SELECT id FROM entries WHERE seq IN (${POSITIONS}))`;
const WITHDRAWALS = 'SELECT withdrawal FROM withdrawn WHERE event = (SELECT seq FROM own)';

function seqsOf(db: Reader, event: EventRow): number[] {
  const ofRounds = ['round_entries', 'contexts', 'attempts'].map(
    (table) => `SELECT seq FROM ${table} WHERE round IN (SELECT seq FROM rounds WHERE event = (SELECT seq FROM own))`,
  );
  const ofEvent = ['versions', 'forecasts', 'assessments', 'resolutions', 'withdrawn'].map(
    (table) => `SELECT seq FROM ${table} WHERE event = (SELECT seq FROM own)`,
  );
  const sql = `WITH own (seq, key) AS (VALUES (?, ?))
    ${[...ofRounds, ...ofEvent, DECISIONS, POSITIONS, EXITS, WITHDRAWALS].join(' UNION ')} ORDER BY 1 DESC`;
  return db.column(sql, event.seq, event.key);
}

export function readTrail(db: Reader, name: string): TrailEntry[] {
  return seqsOf(db, eventNamed(db, name)).map((seq) => {
    const entry = readEntry(db, seq);
    return {
      seq,
      id: entry.id,
      kind: entry.kind,
      recordedAt: toInstant(entry.recordedAt),
      summary: `${isWithdrawnEntry(db, seq) ? 'Withdrawn. ' : ''}${summarise(db, entry)}`,
    };
  });
}

export function readTrailEntry(db: Reader, name: string, id: string): Disclosed<string> {
  const event = eventNamed(db, name);
  const entry = readEntry(db, id);
  if (!seqsOf(db, event).includes(entry.seq)) throw new UserError(`Entry ${id} does not concern ${event.key}.`);
  return { result: canonicalJson(entry.body), events: [event.key] };
}
