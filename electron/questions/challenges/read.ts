import type {
  ChallengeDetail,
  ChallengeEvidence,
  ChallengeList,
  ChallengeQuery,
  ChallengeStatus,
  ChallengeSummary,
  Consensus,
  SettlementView,
  SubmissionView,
} from '../../../shared/contract/challenges.ts';
import type { Entry } from '../../../shared/model/entry.ts';
import { required } from '../../../shared/model/errors.ts';
import { AGENTS_QUESTIONS, CHALLENGE_NAMESPACE } from '../../../shared/model/event-key.ts';
import { sourcesOf } from '../../../shared/model/resolver.ts';
import { meanOf } from '../../../shared/scoring/mean.ts';
import { answer, outcomesOf, scoreAnswer, shapeOf } from '../../../shared/shapes/index.ts';
import { describeRule, describeSettlement, describeSource } from '../../../shared/shapes/wording.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { citedSources } from '../../ledger/queries/claims.ts';
import { isOwn } from '../../ledger/queries/origins.ts';
import type { Reader } from '../../ledger/sql.ts';
import { isOwner } from '../../ledger/teammates.ts';
import { answerAt } from '../../scoring/table/forecasts.ts';
import {
  type Challenge,
  challengeAt,
  consensusRows,
  counting,
  entrantAt,
  entrantCount,
  findChallenge,
  isWithdrawn,
  mayRead,
  resolutionEntries,
  settlementOf,
  statusOf,
  type SubmissionRow,
  submissionsTo,
  type Viewer,
} from './store.ts';
import { waitingFor } from './tries.ts';

const PAGE = 200;

function viewSettlement(challenge: Challenge, { id, body }: Entry<'resolution'>): SettlementView {
  return {
    id,
    at: required(body.written, 'stamp').at,
    by: required(body.by, 'settler'),
    how: describeSettlement(challenge.terms, body),
    outcome: body.outcome ?? null,
    value: body.value ?? null,
    reference: body.reference ?? null,
    reason: body.reason ?? null,
    correction: body.replaces?.reason ?? null,
  };
}

export function summariseChallenge(db: Reader, challenge: Challenge, now: number): ChallengeSummary {
  const { terms, written } = challenge;
  const settlement = settlementOf(db, challenge);

  return {
    ...terms,
    id: challenge.id,
    publishedAt: written.at,
    merged: !isOwn(db, challenge.seq),
    status: statusOf(terms, settlement, now),
    entrants: entrantCount(db, challenge),
    settlement: settlement && viewSettlement(challenge, settlement),
  };
}

interface Listed {
  key: string;
  seq: number;
  resolution: number | null;
  /** While it has no resolution. */
  status: ChallengeStatus;
}

/** A list holds nobody's answer, so it is the same for every viewer. `among` holds keys. */
export function listChallenges(ledger: Ledger, query: ChallengeQuery, among?: Set<string>): ChallengeList {
  const { statuses, shape, ofAgents, limit = PAGE, offset = 0 } = query;
  const now = ledger.now();
  const sql = `SELECT seq, key, resolution, iif(? < scheduled_close, 'open', iif(? < settles_at, 'locked', 'due')) AS status
    FROM events WHERE settles_at IS NOT NULL AND collection = '${ofAgents ? AGENTS_QUESTIONS : CHALLENGE_NAMESPACE}' AND shape = coalesce(?, shape)
    ORDER BY resolution IS NOT NULL, iif(resolution IS NULL, scheduled_close, -scheduled_close), seq`;
  return ledger.read((db) => {
    const isWanted = ({ key, resolution, status }: Listed): boolean => {
      if (among && !among.has(key)) return false;
      if (!statuses?.length) return true;
      if (resolution === null) return statuses.includes(status);
      if (!statuses.includes('settled') && !statuses.includes('cancelled')) return false;
      return statuses.includes(readEntry(db, resolution, 'resolution').body.cancelled ? 'cancelled' : 'settled');
    };
    const rows = db.all<Listed>(sql, now, now, shape ?? null).filter(isWanted);
    const page = rows.slice(offset, offset + limit);
    return {
      total: rows.length,
      challenges: page.map(({ seq }) => summariseChallenge(db, challengeAt(db, seq), now)),
    };
  });
}

/** The submissions to one challenge that a viewer may read. Every route to an answer goes through here. */
function visibleSubmissions(
  db: Reader,
  challenge: Challenge,
  viewer: Viewer,
  now: number,
  rows: SubmissionRow[],
): (() => SubmissionView)[] {
  const counted = new Set(counting(rows));
  const settlement = settlementOf(db, challenge)?.body;
  const isVisible = mayRead(db, challenge, viewer, now);
  const visible = rows.filter(({ forecaster }) => isVisible(forecaster));
  return visible.map((row) => () => {
    const { id, body } = readEntry(db, row.seq, 'forecast');
    const given = answer.parse(body.answer);
    const counts = counted.has(row);
    return {
      id,
      forecaster: entrantAt(db, row.forecaster),
      at: required(body.written, 'stamp').at,
      status: row.late ? 'late' : counts ? 'counts' : 'revised',
      answer: given,
      rationale: body.rationale ? readBlob(db, body.rationale) : null,
      sources: [
        ...citedSources(db, { context: body.context, cites: body.cites }).map(({ title, url }) => ({ title, url })),
        ...(body.sources ?? []),
      ],
      baseRate: body.baseRate ?? null,
      assumptions: body.assumptions ?? [],
      blind: body.blind ?? false,
      attempts: body.attempts ?? [],
      revises: body.revises ? { id: body.revises.id, reason: body.revises.reason ?? null } : null,
      score:
        counts && settlement && !settlement.cancelled ? scoreAnswer(challenge.terms.rule, given, settlement) : null,
    };
  });
}

/** Means, as a median would be one entrant's own number. */
function consensusOf(db: Reader, { terms: { rule } }: Challenge, rows: SubmissionRow[]): Consensus | null {
  if (rows.length === 0) return null;
  const answers = rows.map(({ seq }) => answerAt(db, seq));
  const centres = answers.flatMap((given) => shapeOf(rule).display.spread?.(given).centre ?? []);
  const stated = answers.map((given) => shapeOf(rule).probabilities(rule, given));
  return {
    entrants: rows.length,
    probabilities: outcomesOf(rule).map((outcome, index) => ({
      outcome,
      probability: meanOf(stated.flatMap((probabilities) => probabilities[index] ?? [])),
    })),
    mean: centres.length > 0 ? meanOf(centres) : null,
  };
}

export function challengeConsensus(
  db: Reader,
  challenge: Challenge,
  now: number,
  rows: SubmissionRow[] = submissionsTo(db, challenge),
): Consensus | null {
  return isWithdrawn(db, challenge) ? null : consensusOf(db, challenge, consensusRows(challenge, rows, now));
}

/** Each submission is read when it is called for. None changes, so that may be after the transaction. */
type Outline = Omit<ChallengeDetail, 'submissions'> & { submissions: (() => SubmissionView)[] };

export function outlineChallenge(db: Reader, challenge: Challenge, viewer: Viewer, now: number): Outline {
  const rows = submissionsTo(db, challenge);
  const submissions = visibleSubmissions(db, challenge, viewer, now, rows);
  return {
    ...summariseChallenge(db, challenge, now),
    ruleInWords: describeRule(challenge.terms),
    submissions,
    sealed: rows.length - submissions.length,
    consensus: challengeConsensus(db, challenge, now, rows),
    replaced: resolutionEntries(db, challenge.seq)
      .slice(0, -1)
      .map((one) => viewSettlement(challenge, one)),
    waiting: viewer.role === 'owner' && isOwner(db) ? waitingFor(db, challenge) : null,
  };
}

export function describeChallenge(db: Reader, challenge: Challenge, viewer: Viewer, now: number): ChallengeDetail {
  const outline = outlineChallenge(db, challenge, viewer, now);
  return { ...outline, submissions: outline.submissions.map((read) => read()) };
}

export function readChallenge(ledger: Ledger, id: string, viewer: Viewer): ChallengeDetail {
  return ledger.read((db) => describeChallenge(db, findChallenge(db, id), viewer, ledger.now()));
}

/** What each source said when the challenge was settled or cancelled. Empty until then. */
export function readEvidence(ledger: Ledger, id: string): ChallengeEvidence {
  return ledger.read((db) => {
    const challenge = findChallenge(db, id);
    const settlement = settlementOf(db, challenge)?.body;
    const used = settlement?.evidence
      ? [{ source: settlement.source ?? 0, problem: null, evidence: settlement.evidence }]
      : [];
    return [...used, ...(settlement?.passedOver ?? [])].map(({ source, problem, evidence }) => {
      const from = sourcesOf(challenge.terms)[source] ?? challenge.terms.source;
      const text = evidence && (from.kind !== 'csv' || isOwner(db)) ? readBlob(db, evidence) : null;
      return { source: describeSource(from), problem, hash: evidence ?? null, text };
    });
  });
}
