import type { AgentClaim, ClaimReceipt } from '../../../shared/contract/agent-api.ts';
import type { OwnClaimQuery } from '../../../shared/contract/agent-claims.ts';
import { type Claim, type ClaimPage, claimFilter } from '../../../shared/contract/claims.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { claimsIn } from '../../claims/list.ts';
import { readPropositions } from '../../claims/rule.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { EventRow } from '../../ledger/queries/events.ts';
import type { Reader } from '../../ledger/sql.ts';
import { unpackVector, valueAt } from '../../ledger/vectors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Receipt, sentUnderKey } from '../../questions/answers/record.ts';
import { askSelf } from '../../questions/challenges/ask-self.ts';
import { recordSubmission } from '../../questions/challenges/submit.ts';
import { challengeFor, namesChallenge, receiptOf, submitForecast } from './events.ts';
import { readingAs } from './outsiders.ts';
import type { Caller } from './tokens.ts';
import { readInTurn, type Work } from './work.ts';

const STATED = 'SELECT probabilities FROM entries JOIN forecasts USING (seq) WHERE id = ?';

/** A new question and its answer are recorded together, or neither is. Returns the id of the answer. */
function answerQuestion(deps: Dependencies, tx: Transaction, agent: Caller, sent: AgentClaim, written: Stamp): string {
  const { event, question, answer, probabilities, quantiles, step, version } = sent;
  if (!answer || (probabilities ?? quantiles ?? step ?? version) !== undefined)
    throw new UserError(
      'A question or a challenge takes an `answer` in the form of its shape, and nothing in its place.',
    );
  const first = sentUnderKey(tx, readEntry(tx, agent.id, 'forecaster').seq, sent);
  if (first !== undefined) return readEntry(tx, first, 'forecast').id;
  const challenge = question
    ? askSelf(deps, tx, agent.name, question, written)
    : challengeFor(tx, required(event, 'event'), agent);
  return recordSubmission(tx, challenge, agent.id, { ...sent, answer }, written).id;
}

/** A forecast takes the place of the last on its whole event, so a claim on one market would silently withdraw another's. */
function refuseWithdrawal(db: Reader, event: EventRow, { id, body, standing }: Receipt): void {
  if (!body.revises || standing === 'late') return;
  const statedIn = (forecast: string): Float64Array =>
    unpackVector(required(db.column<Buffer>(STATED, forecast)[0], 'forecast'));
  const [before, after, outcomes] = [statedIn(body.revises.id), statedIn(id), unpackVector(event.outcomes)];
  const left = readPropositions(db, event.version, event.version)
    .filter(({ slot }) => valueAt(before, slot) !== null && (valueAt(after, slot) ?? valueAt(outcomes, slot)) === null)
    .map(({ market }) => `"${market.label}"`);
  if (left.length === 0) return;
  throw new UserError(
    `Your claims on an event are revised together, and this leaves out ${left.join(', ')}. State every market again, with a reason.`,
  );
}

async function record(deps: Dependencies, agent: Caller, sent: AgentClaim, written: Stamp): Promise<string> {
  const { event, question, answer, ...rest } = sent;
  if ((event === undefined) === (question === undefined))
    throw new UserError('Give either `event`, or a `question` of your own.');
  if (event === undefined || namesChallenge(event)) {
    return deps.ledger.write((tx) => answerQuestion(deps, tx, agent, sent, written));
  }
  if (answer) throw new UserError('A market event takes `probabilities` or `quantiles`, and no `answer`.');
  return (await submitForecast(deps, agent, { ...rest, event }, written, refuseWithdrawal)).id;
}

export async function writeClaim(
  deps: Dependencies,
  agent: Caller,
  sent: AgentClaim,
  written: Stamp,
): Promise<ClaimReceipt> {
  const id = await record(deps, agent, sent, written);
  return deps.ledger.read((db) => {
    const forecast = readEntry(db, id, 'forecast');
    const claims = claimsIn(readingAs(deps, agent).ledger, forecast.seq, agent);
    return { ...receiptOf(db, required(claims[0], 'claim').event, forecast), claims };
  });
}

export async function listOwnClaims(
  work: Work,
  agent: Caller,
  { event, cursor, limit, ...filter }: OwnClaimQuery,
): Promise<{ claims: Claim[]; next: string | null }> {
  const [seq, skip] = cursor?.split('-').map(Number) ?? [];
  const query = {
    ...claimFilter.parse({ ...filter, group: event === undefined ? undefined : { by: 'event', key: event } }),
    from: cursor === undefined ? null : { seq, skip },
    limit,
  };
  const { claims, next } = await readInTurn<ClaimPage>(work, agent, 'claims.list', query);
  return { claims, next: next && `${next.seq}-${next.skip}` };
}
