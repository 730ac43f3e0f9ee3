import type {
  ChallengeDetail,
  ChallengeEvidence,
  ChallengeList,
  ChallengeQuery,
  ChallengeSummary,
  Consensus,
  SettlementView,
  SubmissionView,
} from '../../../shared/contract/challenges.ts';
import { outcomesOf } from '../../../shared/model/challenge.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { isOwn } from '../../ledger/queries/origins.ts';
import type { Reader } from '../../ledger/sql.ts';
import { centreOf, probabilitiesOf, scoreAnswer } from './score.ts';
import {
  type Challenge,
  counting,
  entrantAt,
  findChallenge,
  type SubmissionRow,
  settlementOf,
  statusOf,
  submissionsTo,
} from './store.ts';
import { waitingFor } from './tries.ts';
import { consensusRows, isWithdrawn, mayRead, type Viewer } from './visibility.ts';
import { describeRule, describeSettlement, describeSource, sourcesOf } from './wording.ts';

const PAGE = 200;

function viewSettlement(challenge: Challenge, { id, body }: Entry<'settlement'>): SettlementView {
  return {
    id,
    at: body.written.at,
    by: body.by,
    how: describeSettlement(challenge.body, body),
    outcome: body.outcome ?? null,
    value: body.value ?? null,
    reference: body.reference ?? null,
    reason: body.reason ?? null,
    correction: body.replaces?.reason ?? null,
  };
}

function summarise(db: Reader, challenge: Challenge, now: number): ChallengeSummary {
  const { written, ...terms } = challenge.body;
  const settlement = settlementOf(db, challenge);
  const entrants = db.all(
    'SELECT DISTINCT forecaster FROM submissions WHERE challenge = ? AND NOT late',
    challenge.seq,
  );
  return {
    ...terms,
    id: challenge.id,
    publishedAt: written.at,
    merged: !isOwn(db, challenge.seq),
    status: statusOf(terms, settlement, now),
    entrants: entrants.length,
    settlement: settlement && viewSettlement(challenge, settlement),
  };
}

/** A list holds nobody's answer, so it is the same for every viewer. */
export function listChallenges(
  ledger: Ledger,
  { statuses, shape, limit = PAGE, offset = 0 }: ChallengeQuery,
): ChallengeList {
  const now = ledger.now();
  const sql = `SELECT c.seq, coalesce(s.status, iif(? < deadline, 'open', iif(? < settles_at, 'locked', 'due'))) AS status
    FROM challenges c LEFT JOIN settlements s ON s.seq = c.settlement WHERE shape = coalesce(?, shape)
    ORDER BY s.seq IS NOT NULL, iif(s.seq IS NULL, deadline, -deadline), c.seq`;
  return ledger.read((db) => {
    const rows = db
      .all<{ seq: number; status: ChallengeSummary['status'] }>(sql, now, now, shape ?? null)
      .filter(({ status }) => !statuses?.length || statuses.includes(status));
    const page = rows.slice(offset, offset + limit);
    return {
      total: rows.length,
      challenges: page.map(({ seq }) => summarise(db, readEntry(db, seq, 'challenge'), now)),
    };
  });
}

/** The submissions to one challenge that a viewer may read. Every route to an answer goes through here. */
function visibleSubmissions(db: Reader, challenge: Challenge, viewer: Viewer, now: number): SubmissionView[] {
  const rows = submissionsTo(db, challenge);
  const counted = new Set(counting(rows));
  const settlement = settlementOf(db, challenge)?.body;
  const isVisible = mayRead(db, challenge, viewer, now);
  return rows.flatMap((row): SubmissionView[] => {
    const forecaster = entrantAt(db, row.forecaster);
    if (!isVisible(forecaster)) return [];
    const { id, body } = readEntry(db, row.seq, 'submission');
    const counts = counted.has(row);
    const view: SubmissionView = {
      id,
      forecaster,
      at: body.written.at,
      status: row.late ? 'late' : counts ? 'counts' : 'revised',
      answer: body.answer,
      rationale: body.rationale ? readBlob(db, body.rationale) : null,
      sources: body.sources ?? [],
      baseRate: body.baseRate ?? null,
      assumptions: body.assumptions ?? [],
      blind: body.blind ?? false,
      attempts: body.attempts ?? [],
      revises: body.revises ? { id: body.revises.id, reason: body.revises.reason ?? null } : null,
      score:
        counts && settlement?.status === 'settled' ? scoreAnswer(challenge.body.rule, body.answer, settlement) : null,
    };
    return [view];
  });
}

/** Means, as a median would be one entrant's own number. */
function consensusOf(db: Reader, { body: { rule } }: Challenge, rows: SubmissionRow[]): Consensus | null {
  if (rows.length === 0) return null;
  const answers = rows.map(({ seq }) => readEntry(db, seq, 'submission').body.answer);
  const stated = answers.map((answer) => probabilitiesOf(rule, answer));
  return {
    entrants: rows.length,
    probabilities: outcomesOf(rule).map((outcome, index) => ({
      outcome,
      probability: meanOf(stated.flatMap((probabilities) => probabilities[index] ?? [])),
    })),
    mean: rule.shape === 'number' ? meanOf(answers.map(centreOf)) : null,
  };
}

export function readChallenge(ledger: Ledger, id: string, viewer: Viewer): ChallengeDetail {
  const now = ledger.now();
  return ledger.read((db) => {
    const challenge = findChallenge(db, id);
    const rows = submissionsTo(db, challenge);
    const submissions = visibleSubmissions(db, challenge, viewer, now);
    const settlements = db.all<{ seq: number }>(
      'SELECT seq FROM settlements WHERE challenge = ? ORDER BY seq',
      challenge.seq,
    );
    return {
      ...summarise(db, challenge, now),
      ruleInWords: describeRule(challenge.body),
      submissions,
      sealed: rows.length - submissions.length,
      consensus: isWithdrawn(db, challenge) ? null : consensusOf(db, challenge, consensusRows(challenge, rows, now)),
      replaced: settlements.slice(0, -1).map(({ seq }) => viewSettlement(challenge, readEntry(db, seq, 'settlement'))),
      waiting: viewer.role === 'owner' ? waitingFor(db, challenge) : null,
    };
  });
}

/** What each source said when the challenge was settled or cancelled. Empty until then. */
export function readEvidence(ledger: Ledger, id: string): ChallengeEvidence {
  return ledger.read((db) => {
    const challenge = findChallenge(db, id);
    const settlement = settlementOf(db, challenge)?.body;
    const used = settlement?.evidence
      ? [{ source: settlement.source ?? 0, problem: null, evidence: settlement.evidence }]
      : [];
    return [...used, ...(settlement?.passedOver ?? [])].map(({ source, problem, evidence }) => ({
      source: describeSource(sourcesOf(challenge.body)[source] ?? challenge.body.source),
      problem,
      hash: evidence ?? null,
      text: evidence ? readBlob(db, evidence) : null,
    }));
  });
}
