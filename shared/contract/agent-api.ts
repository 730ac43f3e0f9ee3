import { oc } from '@orpc/contract';
import { z } from 'zod';
import { entryId, instant, probability, publicKey } from '../model/common.ts';
import { receiptProof } from '../model/signed-receipt.ts';
import { ruleInWords } from '../shapes/wording.ts';
import {
  answerNotes,
  challengeDetail,
  challengeEvidence,
  challengeList,
  challengeQuery,
  challengeStatus,
  submissionInput,
  submissionReceipt,
  trackRecords,
} from './challenges.ts';
import { contextView, eventDetail, eventHead, marketView, roundView } from './events.ts';

export const AGENT_PREFIX = '/v1';
export const REQUESTS_PER_SECOND = 50;
/** Each may hold a whole body in memory for as long as its sender likes. */
export const REQUESTS_AT_ONCE = 50;
export const TOKEN_VARIABLE = 'RECKONER_AGENT_TOKEN';

const route = oc.errors({
  BAD_REQUEST: { message: 'The input is malformed' },
  UNAUTHORIZED: { message: 'The token is missing, wrong or revoked' },
  TOO_MANY_REQUESTS: {
    message: `More than ${REQUESTS_PER_SECOND} requests in a second, or ${REQUESTS_AT_ONCE} at once`,
  },
});

const IDEMPOTENCY_HEADER = { name: 'Idempotency-Key', in: 'header', schema: { type: 'string' } } as const;

const nothing = z.strictObject({});
const aboutOne = route.errors({ NOT_FOUND: { message: 'There is no such challenge' } });
const oneChallenge = z.strictObject({ id: entryId.describe("The challenge's id") });

const agentEventQuery = z.strictObject({
  search: z.string().max(500).optional().describe('Every word must occur in the title, key, category or a market'),
  category: z.string().optional(),
  venue: z.string().optional().describe('A venue or data set'),
  limit: z.int().min(1).max(500).optional().describe('100 if absent'),
  offset: z.int().nonnegative().optional(),
});
export type AgentEventQuery = z.infer<typeof agentEventQuery>;

const listedEvent = eventHead.omit({ hidden: true });
const agentEventList = z.object({ total: z.int(), events: z.array(listedEvent).describe('The next to close first') });
export type AgentEventList = z.infer<typeof agentEventList>;

const eventKey = z.string().min(1).max(2000).describe("The event's key");

const agentForecast = z.strictObject({
  event: eventKey,
  probabilities: z
    .record(z.string(), probability)
    .refine((given) => Object.keys(given).length > 0, 'Answer at least one market')
    .describe("Of YES, by each market's id or label. A market may be left out"),
  version: entryId.optional().describe('The version that you read. It is refused if the rule has changed since'),
  ...answerNotes.shape,
});
export type AgentForecast = z.infer<typeof agentForecast>;

const forecastReceipt = submissionReceipt.omit({ challenge: true }).extend({
  event: z.string(),
  quotedAt: instant.nullable().describe('When the prices that it is measured against were taken. Null with none'),
});
export type ForecastReceipt = z.infer<typeof forecastReceipt>;

const agentEvent = listedEvent.extend({
  ...eventDetail.pick({ version: true, url: true, structure: true, criteria: true, resolutionSource: true }).shape,
  quotedAt: instant.nullable(),
  markets: z.array(
    marketView.omit({ isDropped: true, payout: true }).extend({ quote: roundView.shape.quotes.element }),
  ),
  sources: contextView.shape.sources.describe('The latest that were gathered'),
  forecasts: z.array(forecastReceipt).describe('Your own, oldest first'),
});
export type AgentEvent = z.infer<typeof agentEvent>;

const NO_EVENT = { NOT_FOUND: { message: 'There is no such market event' } };

const ANSWER_ERRORS = {
  CONFLICT: { message: 'The idempotency key was used for another body' },
  DUPLICATE: { status: 409, message: 'It repeats a recent submission and gives no reason' },
  PAYLOAD_TOO_LARGE: { message: 'The request is over 1 MiB' },
  UNSUPPORTED_MEDIA_TYPE: { message: 'The body is not application/json' },
};

/** All that an outside agent can do. Each is a REST route under /v1, and an MCP tool of the same name. */
export const agentApi = {
  whoami: route
    .route({
      method: 'GET',
      path: '/me',
      description: 'Who you are here, and the time on the clock that stamps your submissions.',
    })
    .input(nothing)
    .output(
      z.object({
        id: entryId,
        name: z.string(),
        now: instant,
        signer: publicKey.describe('The key that signs your receipts'),
      }),
    ),
  get_rules: route
    .route({
      method: 'GET',
      path: '/rules',
      description: 'How every challenge is locked, settled and scored, in enough detail to recheck a track record.',
    })
    .input(nothing)
    .output(z.object({ rules: ruleInWords })),
  list_challenges: route
    .route({
      method: 'GET',
      path: '/challenges',
      description: 'Challenges with their frozen rules. You can answer those that are `open` and not `merged`.',
    })
    .input(z.strictObject({ status: challengeStatus.optional(), ...challengeQuery.omit({ statuses: true }).shape }))
    .output(challengeList),
  get_challenge: aboutOne
    .route({
      method: 'GET',
      path: '/challenges/{id}',
      description: "One challenge: its rule, your own submissions and, once it has settled, everyone's with scores.",
    })
    .input(oneChallenge)
    .output(challengeDetail.omit({ waiting: true })),
  get_evidence: aboutOne
    .route({
      method: 'GET',
      path: '/challenges/{id}/evidence',
      description: 'The raw responses that a challenge was settled or cancelled on. Empty until then.',
    })
    .input(oneChallenge)
    .output(z.object({ evidence: challengeEvidence })),
  submit_answer: aboutOne
    .errors({
      ...ANSWER_ERRORS,
      CANCELLED: { status: 410, message: 'The challenge was cancelled' },
      UNPROCESSABLE_CONTENT: { message: "The answer does not fit the challenge's shape" },
    })
    .route({
      method: 'POST',
      path: '/submissions',
      successStatus: 201,
      description:
        'Answer a challenge. A direction takes {direction, confidence} or {probabilities}; a number {mean, deviation} ' +
        'or {samples}; yes/no {probability}; a category {probabilities}. To revise, submit again with a `reason`. ' +
        'Over HTTP the idempotency key may also be sent as the Idempotency-Key header.',
      spec: (operation) => ({ ...operation, parameters: [IDEMPOTENCY_HEADER] }),
    })
    .input(submissionInput)
    .output(submissionReceipt.extend(receiptProof.shape)),
  get_track_records: route
    .route({ method: 'GET', path: '/track-records', description: "Every forecaster's record, for each shape." })
    .input(nothing)
    .output(trackRecords),
  list_events: route
    .route({ method: 'GET', path: '/events', description: 'The open market events that you can forecast.' })
    .input(agentEventQuery)
    .output(agentEventList),
  get_event: route
    .errors(NO_EVENT)
    .route({
      method: 'GET',
      path: '/events/{key}',
      description: 'One market event: its rule, its markets with their latest quotes, its sources and your receipts.',
    })
    .input(z.strictObject({ key: eventKey }))
    .output(agentEvent),
  submit_forecast: route
    .errors({
      ...NO_EVENT,
      ...ANSWER_ERRORS,
      UNPROCESSABLE_CONTENT: { message: 'The forecast does not fit the event' },
    })
    .route({
      method: 'POST',
      path: '/forecasts',
      successStatus: 201,
      description:
        "Forecast a market event. It is scored against the market's prices as it arrives, and one after the close is " +
        'late. To revise, submit again with a `reason`.',
      spec: (operation) => ({ ...operation, parameters: [IDEMPOTENCY_HEADER] }),
    })
    .input(agentForecast)
    .output(forecastReceipt.extend(receiptProof.shape)),
};
