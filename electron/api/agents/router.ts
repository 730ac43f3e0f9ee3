import { implement, ORPCError } from '@orpc/server';
import { agentApi } from '../../../shared/contract/agent-api.ts';
import { NOT_ADVICE, submissionInput, type TrackRecords } from '../../../shared/contract/challenges.ts';
import type { Exposure } from '../../../shared/contract/claims.ts';
import type { Portfolio } from '../../../shared/contract/positions.ts';
import type { Scorecard } from '../../../shared/contract/scorecard.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { messageOf, UserError } from '../../../shared/model/errors.ts';
import { issuesByPath } from '../../../shared/model/issues.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import { isStorageFault } from '../../ledger/faults.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { HIDDEN_FAULT } from '../../platform/net/server.ts';
import { QuestionError } from '../../questions/answers/error.ts';
import { listChallenges, readEvidence } from '../../questions/challenges/read.ts';
import { submit } from '../../questions/challenges/submit.ts';
import { withSignedReceipt } from '../../sharing/checkpoints/signed-receipts.ts';
import { inFlight } from '../in-flight.ts';
import { toApiError } from '../procedure.ts';
import { withinDailyLimit } from './allowance.ts';
import { listOwnClaims, writeClaim } from './claims.ts';
import { readConsensus } from './consensus.ts';
import {
  challengeFor,
  listArenas,
  listOpenEvents,
  questionsFor,
  readAgentChallenge,
  readAgentEvent,
  submitForecast,
} from './events.ts';
import { authenticate } from './gate.ts';
import { writeInGroup } from './group-commit.ts';
import { arenasFor, readingAs } from './outsiders.ts';
import { buy, sell } from './positions.ts';
import { GENERAL_RULES } from './rules.ts';
import type { Caller } from './tokens.ts';
import { readInTurn, sharedScores, type Work } from './work.ts';

export interface AgentContext extends Work {
  token: string;
  /** When its last byte came, and how many it had. */
  written: Stamp;
  bytes: number;
  /** It has no token, and was let through to a route that needs none. */
  isStranger?: boolean;
  /** Takes the server's own faults, of which the agent is then told nothing. */
  onFault?: (error: unknown) => void;
  /** Lets other callers go first. */
  nextTurn?: () => Promise<void>;
  /** The Idempotency-Key header. */
  headerKey?: string;
}

const NOBODY: Caller = { id: '', name: '', isOutsider: true };

const REFUSALS = {
  unknown: ['NOT_FOUND', 404],
  duplicate: ['DUPLICATE', 409],
  conflict: ['CONFLICT', 409],
  cancelled: ['CANCELLED', 410],
  limit: ['LIMIT_REACHED', 403],
} as const;

function toAgentError(error: unknown): unknown {
  if (!(error instanceof QuestionError)) return toApiError(error, issuesByPath);
  const [code, status] = REFUSALS[error.code];
  return new ORPCError(code, { status, message: error.message });
}

export function arrivedNow(
  deps: Dependencies,
  bytes: number,
  waitedMs: number = 0,
): Pick<AgentContext, 'deps' | 'bytes' | 'written'> {
  const stamp = deps.ledger.stamp();
  return { deps, bytes, written: { ...stamp, at: toInstant(toMillis(stamp.at) - waitedMs) } };
}

/** Runs a route's work, and words what it throws for the agent. */
export async function onWorkspace<Result>(
  { deps, onFault }: AgentContext,
  work: () => Result | PromiseLike<Result>,
): Promise<Result> {
  try {
    return await inFlight(deps, work);
  } catch (thrown) {
    const error = toAgentError(thrown);
    const isOurs =
      (error instanceof ORPCError && error.status >= 500) ||
      isStorageFault(thrown) ||
      // The ledger has already worded such a fault for its owner.
      messageOf(thrown).includes(deps.ledger.directory);
    if (!onFault || !isOurs) throw error;
    onFault(thrown);
    throw new ORPCError('INTERNAL_SERVER_ERROR', { message: HIDDEN_FAULT });
  }
}

function keyOf(inBody: string | undefined, inHeader: string | undefined): string | undefined {
  const { data: key, success } = submissionInput.shape.idempotencyKey.safeParse(inHeader ?? inBody);
  if (!success) throw new UserError('An Idempotency-Key has from 1 to 200 characters.');
  if ((inBody ?? key) !== key) throw new UserError('The header and the body give different idempotency keys.');
  return key;
}

function keyed<Input extends { idempotencyKey?: string }>(input: Input, inHeader: string | undefined): Input {
  return { ...input, idempotencyKey: keyOf(input.idempotencyKey, inHeader) };
}

/** The token is checked again once the body is in, so that a request held open does not outlast a revocation. */
const api = implement(agentApi, { initialInputValidationIndex: 1, initialOutputValidationIndex: 1 })
  .$context<AgentContext>()
  .use(({ context, procedure, next }) =>
    onWorkspace(context, () => {
      const { deps, token, bytes, isStranger } = context;
      const agent = isStranger ? NOBODY : authenticate(deps, token);
      const isRead = procedure['~orpc'].route.method === 'GET';
      const own = isRead ? readingAs(deps, agent) : deps;
      const given = { context: { agent, deps: own, ledger: own.ledger } };
      return isRead ? next(given) : withinDailyLimit(deps.ledger, agent.id, bytes, () => next(given));
    }),
  );

export const agentRouter = {
  whoami: api.whoami.handler(({ context: { agent, ledger } }) => ({
    ...agent,
    now: toInstant(ledger.now()),
    signer: ledger.author,
  })),
  get_rules: api.get_rules.handler(() => ({ rules: GENERAL_RULES })),
  list_challenges: api.list_challenges.handler(({ context: { agent, ledger }, input: { status, arena, ...query } }) =>
    listChallenges(ledger, { ...query, statuses: status && [status] }, questionsFor(ledger.db, agent, arena)),
  ),
  get_challenge: api.get_challenge.handler(({ context: { agent, ledger, nextTurn }, input }) =>
    readAgentChallenge(ledger, input.id, agent, nextTurn),
  ),
  get_evidence: api.get_evidence.handler(({ context: { agent, ledger }, input }) => {
    const evidence = readEvidence(ledger, challengeFor(ledger.db, input.id, agent).id);
    return { evidence: agent.isOutsider ? evidence.map((one) => ({ ...one, text: null })) : evidence };
  }),
  submit_answer: api.submit_answer.handler(async ({ context: { agent, ledger, headerKey, written }, input }) => {
    challengeFor(ledger.db, input.challenge, agent);
    const grouped: Ledger = { ...ledger, write: (work) => writeInGroup(ledger, work) };
    return withSignedReceipt(ledger, (await submit(grouped, agent.id, keyed(input, headerKey), written)).receipt);
  }),
  get_track_records: api.get_track_records.handler(
    async ({ context }) =>
      (await sharedScores<TrackRecords>(context, 'challenges.records', arenasFor(context.ledger.db, context.agent)))
        .result,
  ),
  list_events: api.list_events.handler(({ context, input }) => listOpenEvents(context.ledger, context.agent, input)),
  get_event: api.get_event.handler(({ context, input }) => readAgentEvent(context.ledger, input.key, context.agent)),
  submit_forecast: api.submit_forecast.handler(async ({ context: { agent, deps, headerKey, written }, input }) =>
    withSignedReceipt(deps.ledger, await submitForecast(deps, agent, keyed(input, headerKey), written)),
  ),
  list_arenas: api.list_arenas.handler(({ context }) => ({ arenas: listArenas(context.ledger, context.agent) })),
  get_scorecard: api.get_scorecard.handler(async ({ context }) => {
    const arenas = arenasFor(context.ledger.db, context.agent);
    const { result, asOf } = await sharedScores<Scorecard[]>(context, 'agents.scorecards', arenas);
    const none = { total: 0, latest: [] };
    // It may have joined since they were worked out.
    const empty = { ...context.agent, markets: [], challenges: [], results: [], open: none, late: none, missed: none };
    return { ...(result.find(({ id }) => id === context.agent.id) ?? empty), asOf, notice: NOT_ADVICE };
  }),
  get_consensus: api.get_consensus.handler(({ context, input }) =>
    readConsensus(context.ledger, input.key, context.agent),
  ),
  write_claim: api.write_claim.handler(async ({ context: { agent, deps, headerKey, written }, input }) =>
    withSignedReceipt(deps.ledger, await writeClaim(deps, agent, keyed(input, headerKey), written)),
  ),
  list_claims: api.list_claims.handler(({ context, input }) => listOwnClaims(context, context.agent, input)),
  get_exposure: api.get_exposure.handler(({ context, input }) =>
    readInTurn<Exposure>(context, context.agent, 'claims.exposure', input),
  ),
  take_position: api.take_position.handler(({ context: { agent, deps, headerKey }, input }) =>
    buy(deps, agent, keyed(input, headerKey)),
  ),
  list_positions: api.list_positions.handler(({ context }) =>
    readInTurn<Portfolio>(context, context.agent, 'claims.positions', {}),
  ),
  close_position: api.close_position.handler(({ context: { agent, deps, headerKey }, input }) =>
    sell(deps, agent, keyed(input, headerKey)),
  ),
};
