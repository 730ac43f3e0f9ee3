import type { Claim, ClaimFilter } from '../../shared/contract/claims.ts';
import type { Body, Entry } from '../../shared/model/entry.ts';
import { readEntry } from '../ledger/entries.ts';
import { sourceSet } from '../ledger/queries/claims.ts';
import { searchable } from '../ledger/queries/events.ts';
import type { Reader } from '../ledger/sql.ts';
import { type Challenge, counting, entrantAt, settlementOf, submissionsTo } from '../questions/challenges/store.ts';
import { mayRead, OWNER } from '../questions/challenges/visibility.ts';
import { describeRule, describeSource } from '../questions/challenges/wording.ts';
import type { Grounds, Statement } from './statement.ts';
import { modelVersion, promptVersion } from './versions.ts';

interface Row {
  seq: number;
  challenge: number;
  forecaster: number;
  late: number;
}

interface Subject {
  challenge: Challenge;
  outcome: string | null;
  /** The seqs of the submissions that count. */
  counted: Set<number>;
  isVisible: ReturnType<typeof mayRead>;
}

/** Null if the filter lets none of its submissions through. */
function readSubject(db: Reader, seq: number, { search, status }: ClaimFilter, now: number): Subject | null {
  const challenge = readEntry(db, seq, 'challenge');
  const settlement = settlementOf(db, challenge)?.body;
  const text = searchable(`${challenge.body.title}\n${challenge.id}`);
  const words = searchable(search).split(/\s+/);
  if (!words.every((word) => text.includes(word)) || status === (settlement ? 'open' : 'resolved')) return null;
  return {
    challenge,
    outcome: settlement?.status === 'cancelled' ? 'cancelled' : (settlement?.outcome ?? settlement?.value ?? null),
    counted: new Set(counting(submissionsTo(db, challenge)).map((row) => row.seq)),
    isVisible: mayRead(db, challenge, OWNER, now),
  };
}

function groundsOf({ sources = [], assumptions = [] }: Body<'submission'>): Grounds {
  return { sources: sources.map(({ title, url }) => ({ title: title ?? url ?? '', url })), assumptions };
}

function claimOf(db: Reader, { id, body }: Entry<'submission'>, row: Row, { challenge, outcome }: Subject): Claim {
  const { sources, assumptions } = groundsOf(body);
  const [attempt] = body.attempts ?? [];
  const prompt = attempt === undefined ? undefined : readEntry(db, attempt, 'attempt').body.prompt;
  return {
    claim_id: id,
    claim_text: challenge.body.title,
    resolution_criteria: describeRule(challenge.body)
      .map(({ term, text }) => `${term}: ${text}`)
      .join('\n'),
    resolution_source: describeSource(challenge.body.source),
    source_set: sourceSet(sources),
    written_at: body.written.at,
    model_version: modelVersion(db, body.forecaster),
    prompt_version: promptVersion(db, prompt),
    stated_distribution: 'probability' in body.answer ? body.answer.probability : body.answer,
    market_price_at_action: null,
    base_rate: body.baseRate?.probability ?? null,
    reference_class: body.baseRate?.referenceClass ?? null,
    assumptions,
    kind: 'challenge',
    event: challenge.id,
    forecaster: entrantAt(db, row.forecaster).name,
    forecaster_id: body.forecaster,
    prompt_id: prompt ?? null,
    provenance: row.late ? 'late' : 'live',
    study: null,
    revises: body.revises?.id ?? null,
    rule_changes: [],
    outcome,
  };
}

/** Submissions to challenges, newest first from the entry `from`. Each is one claim, and none can drift. */
export function* submissionStatements(
  db: Reader,
  filter: ClaimFilter,
  from: number,
  now: number,
): Generator<Statement> {
  if (filter.drifted) return;
  const sql = `SELECT seq, challenge, forecaster, late FROM submissions
    WHERE seq <= ? AND coalesce(? = iif(late, 'late', 'live'), 1) ORDER BY seq DESC`;
  const subjects = new Map<number, Subject | null>();
  for (const row of db.all<Row>(sql, from, filter.provenance ?? null)) {
    if (!subjects.has(row.challenge)) subjects.set(row.challenge, readSubject(db, row.challenge, filter, now));
    const subject = subjects.get(row.challenge);
    if (!subject || (filter.latest && !subject.counted.has(row.seq))) continue;
    const entrant = entrantAt(db, row.forecaster);
    if ((filter.forecaster ?? entrant.name) !== entrant.name) continue;
    yield {
      seq: row.seq,
      event: subject.challenge.id,
      title: subject.challenge.body.title,
      forecaster: entrant.name,
      count: 1,
      isHidden: !subject.isVisible(entrant),
      reveals: false,
      stakes: [],
      grounds: () => groundsOf(readEntry(db, row.seq, 'submission').body),
      claims: () => [claimOf(db, readEntry(db, row.seq, 'submission'), row, subject)],
    };
  }
}
