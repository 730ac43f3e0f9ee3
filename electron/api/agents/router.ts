import { implement, ORPCError } from '@orpc/server';
import { agentApi } from '../../../shared/contract/agent-api.ts';
import { submissionInput, type TrackRecords } from '../../../shared/contract/challenges.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { issuesByPath } from '../../../shared/model/issues.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { readHead } from '../../ledger/entries.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Host } from '../../platform/host.ts';
import { QuestionError } from '../../questions/answers/error.ts';
import { listChallenges, readChallenge, readEvidence } from '../../questions/challenges/read.ts';
import { submit } from '../../questions/challenges/submit.ts';
import { withSignedReceipt } from '../../sharing/checkpoints/signed-receipts.ts';
import { inFlight } from '../in-flight.ts';
import { toApiError } from '../procedure.ts';
import { listOpenEvents, readAgentEvent, submitForecast } from './events.ts';
import { authenticate } from './gate.ts';
import { GENERAL_RULES } from './rules.ts';

export interface AgentContext {
  deps: Dependencies;
  token: string;
  trackRecords(deps: Dependencies): Promise<TrackRecords>;
  /** The Idempotency-Key header. */
  headerKey?: string;
}

const REFUSALS = {
  unknown: ['NOT_FOUND', 404],
  duplicate: ['DUPLICATE', 409],
  conflict: ['CONFLICT', 409],
  cancelled: ['CANCELLED', 410],
} as const;

function toAgentError(error: unknown): unknown {
  if (!(error instanceof QuestionError)) return toApiError(error, issuesByPath);
  const [code, status] = REFUSALS[error.code];
  return new ORPCError(code, { status, message: error.message });
}

/** Works the records out one request at a time, and again only once the ledger has grown. */
export function sharedTrackRecords(runTask: Host['runTask']): AgentContext['trackRecords'] {
  let queue: Promise<{ state: string; records: TrackRecords } | undefined> = Promise.resolve(undefined);
  return async (deps) => {
    const next = queue.then(async (last) => {
      const state = JSON.stringify(readHead(deps.ledger.db));
      return last?.state === state
        ? last
        : { state, records: (await runTask(deps, 'challenges.records', null)) as TrackRecords };
    });
    queue = next.catch(() => undefined);
    return (await next).records;
  };
}

function keyOf(inBody: string | undefined, inHeader: string | undefined): string | undefined {
  const { data: key, success } = submissionInput.shape.idempotencyKey.safeParse(inHeader ?? inBody);
  if (!success) throw new UserError('An Idempotency-Key has from 1 to 200 characters.');
  if ((inBody ?? key) !== key) throw new UserError('The header and the body give different idempotency keys.');
  return key;
}

/** The token is checked again once the body is in, so that a request held open does not outlast a revocation. */
const api = implement(agentApi, { initialInputValidationIndex: 1, initialOutputValidationIndex: 1 })
  .$context<AgentContext>()
  .use(async ({ context: { deps, token }, next }) => {
    try {
      return await inFlight(deps, () => next({ context: { agent: authenticate(deps, token), ledger: deps.ledger } }));
    } catch (error) {
      throw toAgentError(error);
    }
  });

export const agentRouter = {
  whoami: api.whoami.handler(({ context: { agent, ledger } }) => ({
    ...agent,
    now: toInstant(ledger.now()),
    signer: ledger.author,
  })),
  get_rules: api.get_rules.handler(() => ({ rules: GENERAL_RULES })),
  list_challenges: api.list_challenges.handler(({ context: { ledger }, input: { status, ...query } }) =>
    listChallenges(ledger, { ...query, statuses: status && [status] }),
  ),
  get_challenge: api.get_challenge.handler(({ context: { agent, ledger }, input }) =>
    readChallenge(ledger, input.id, { role: 'entrant', forecaster: agent.id }),
  ),
  get_evidence: api.get_evidence.handler(({ context, input }) => ({
    evidence: readEvidence(context.ledger, input.id),
  })),
  submit_answer: api.submit_answer.handler(async ({ context: { agent, ledger, headerKey }, input }) => {
    const written = ledger.stamp();
    const idempotencyKey = keyOf(input.idempotencyKey, headerKey);
    return withSignedReceipt(ledger, (await submit(ledger, agent.id, { ...input, idempotencyKey }, written)).receipt);
  }),
  get_track_records: api.get_track_records.handler(({ context }) => context.trackRecords(context.deps)),
  list_events: api.list_events.handler(({ context, input }) => listOpenEvents(context.ledger, input)),
  get_event: api.get_event.handler(({ context, input }) => readAgentEvent(context.ledger, input.key, context.agent.id)),
  submit_forecast: api.submit_forecast.handler(async ({ context: { agent, deps, headerKey }, input }) => {
    const idempotencyKey = keyOf(input.idempotencyKey, headerKey);
    return withSignedReceipt(deps.ledger, await submitForecast(deps, agent.id, { ...input, idempotencyKey }));
  }),
};
