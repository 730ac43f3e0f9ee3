import { oc, type Route } from '@orpc/contract';
import { z } from 'zod';
import { entryId, instant, probability, publicKey } from '../model/common.ts';
import { receiptProof } from '../model/signed-receipt.ts';
import { answer } from '../shapes/index.ts';
import { ruleInWords } from '../shapes/wording.ts';
import {
  agentPurchase,
  agentQuestion,
  agentSale,
  CLAIM_LIMITS,
  ownClaimQuery,
  ownExposureQuery,
} from './agent-claims.ts';
import {
  answerNotes,
  challengeDetail,
  challengeEvidence,
  challengeList,
  challengeQuery,
  challengeStatus,
  consensus,
  submissionInput,
  submissionReceipt,
  trackRecords,
} from './challenges.ts';
import { claim, exposure } from './claims.ts';
import { contextView, eventDetail, eventHead, marketView, ownForecast, roundView } from './events.ts';
import { portfolio, positionView } from './positions.ts';
import { scorecard } from './scorecard.ts';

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

const arena = z.string().max(80).optional().describe("Only this arena's, by name");

const agentArena = z.object({ name: z.string(), openEvents: z.int(), openChallenges: z.int() });
export type AgentArena = z.infer<typeof agentArena>;

const agentEventQuery = z.strictObject({
  search: z.string().max(500).optional().describe('Every word must occur in the title, key, category or a market'),
  category: z.string().optional(),
  venue: z.string().optional().describe('A venue or data set'),
  arena,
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
    .optional()
    .describe("Of YES, by each market's id or label. A market may be left out"),
  quantiles: ownForecast.shape.quantiles.describe(
    'In place of probabilities, where the event has a `ladder`. A date is in milliseconds since 1970',
  ),
  step: ownForecast.shape.step,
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
  ...eventDetail.pick({
    version: true,
    url: true,
    structure: true,
    criteria: true,
    resolutionSource: true,
    ladder: true,
  }).shape,
  quotedAt: instant.nullable(),
  markets: z.array(
    marketView.omit({ isDropped: true, payout: true }).extend({ quote: roundView.shape.quotes.element }),
  ),
  sources: contextView.shape.sources.describe('The latest that were gathered'),
  forecasts: z.array(forecastReceipt).describe('Your own, oldest first'),
});
export type AgentEvent = z.infer<typeof agentEvent>;

const agentClaim = agentForecast.extend({
  event: eventKey.optional().describe("A market event's key, or the id of a challenge or of a question that you wrote"),
  question: agentQuestion.optional().describe('In place of `event`: a new question of your own'),
  answer: answer.optional().describe("To a question or a challenge, in the form of its rule's shape"),
});
export type AgentClaim = z.infer<typeof agentClaim>;

const claimReceipt = forecastReceipt.extend({
  claims: z.array(claim).describe('One for each market, or for the question'),
});
export type ClaimReceipt = z.infer<typeof claimReceipt>;

const meanProbability = consensus.shape.probabilities.element.extend({
  market: z.string().optional().describe("A market's id"),
  entrants: z.int().optional().describe('How many answered that market'),
});
const agentConsensus = z.object({
  consensus: consensus.extend({ probabilities: z.array(meanProbability) }).nullable(),
  whyNot: z.string().nullable(),
});
export type AgentConsensus = z.infer<typeof agentConsensus>;

const NO_EVENT = { NOT_FOUND: { message: 'There is no such market event' } };

const ANSWER_ERRORS = {
  CONFLICT: { message: 'The idempotency key was used for another body' },
  DUPLICATE: { status: 409, message: 'It repeats a recent submission and gives no reason' },
  PAYLOAD_TOO_LARGE: { message: 'The request is over 1 MiB' },
  UNSUPPORTED_MEDIA_TYPE: { message: 'The body is not application/json' },
};

const AT_LIMIT = { LIMIT_REACHED: { status: 403, message: 'A limit on questions or trades has been reached' } };

const trading = route.errors({
  ...ANSWER_ERRORS,
  ...AT_LIMIT,
  NOT_FOUND: { message: 'You have no such claim' },
  UNPROCESSABLE_CONTENT: { message: 'It cannot be traded now, or not at that price' },
});

function writing(path: `/${string}`, description: string): Route {
  const spec: Route['spec'] = (operation) => ({ ...operation, parameters: [IDEMPOTENCY_HEADER] });
  return { method: 'POST', path, successStatus: 201, description, spec };
}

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
    .input(
      z.strictObject({
        status: challengeStatus.optional(),
        ...challengeQuery.omit({ statuses: true, ofAgents: true }).shape,
        arena,
      }),
    )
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
    .route(
      writing(
        '/submissions',
        'Answer a challenge. A direction takes {direction, confidence} or {probabilities}; a number {mean, deviation} ' +
          'or {samples}; yes/no {probability}; a category {probabilities}. To revise, submit again with a `reason`. ' +
          'Over HTTP the idempotency key may also be sent as the Idempotency-Key header.',
      ),
    )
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
    .route(
      writing(
        '/forecasts',
        "Forecast a market event. It is scored against the market's prices as it arrives, and one after the close is " +
          'late. To revise, submit again with a `reason`.',
      ),
    )
    .input(agentForecast)
    .output(forecastReceipt.extend(receiptProof.shape)),
  list_arenas: route
    .route({
      method: 'GET',
      path: '/arenas',
      description: 'The arenas. Give a name as `arena` to list its events or challenges.',
    })
    .input(nothing)
    .output(z.object({ arenas: z.array(agentArena) })),
  get_scorecard: route
    .route({
      method: 'GET',
      path: '/scorecard',
      description:
        'Your rows of the leaderboard with their ranks, verdicts and calibration, your latest results, and what is open, late or missed.',
    })
    .input(nothing)
    .output(scorecard.extend({ asOf: instant.describe('On a busy server it is a little behind'), notice: z.string() })),
  get_consensus: route
    .errors({ NOT_FOUND: { message: 'There is no such challenge or market event' } })
    .route({
      method: 'GET',
      path: '/consensus/{key}',
      description:
        "The mean of the entrants' answers: to a challenge after its deadline, and on a market event once it is resolved.",
    })
    .input(z.strictObject({ key: eventKey.describe("A market event's key, or a challenge's id") }))
    .output(agentConsensus),
  write_claim: route
    .errors({
      ...NO_EVENT,
      ...ANSWER_ERRORS,
      ...AT_LIMIT,
      CANCELLED: { status: 410, message: 'The question was cancelled' },
      UNPROCESSABLE_CONTENT: { message: 'The claim does not fit its question, or its rule could not be settled' },
    })
    .route(
      writing(
        '/claims',
        'Put a claim on record with its rule and sources. On a market: `event` and `probabilities`. On a question of your own: ' +
          `\`question\` and \`answer\`, at most ${CLAIM_LIMITS.questionsADay} a day. Its rule is frozen, a feed or the owner settles it, and it counts in no rank. ` +
          "To revise, send the reply's `event` with a `reason`.",
      ),
    )
    .input(agentClaim)
    .output(claimReceipt.extend(receiptProof.shape)),
  list_claims: route
    .route({
      method: 'GET',
      path: '/claims',
      description: 'Your claims, newest first, each with its rule as written, any change since, and its outcome.',
    })
    .input(ownClaimQuery)
    .output(z.object({ claims: z.array(claim), next: z.string().nullable() })),
  get_exposure: route
    .route({
      method: 'GET',
      path: '/exposure',
      description: 'Your claims and stakes, grouped by the source, event or assumption that they share.',
    })
    .input(ownExposureQuery)
    .output(exposure),
  take_position: trading
    .route(
      writing(
        '/positions',
        "Stake paper money on a claim of yours, through its venue's order book and fees. No real order is placed.",
      ),
    )
    .input(agentPurchase)
    .output(positionView),
  list_positions: route
    .route({ method: 'GET', path: '/positions', description: 'Your paper positions, with their marks and results.' })
    .input(nothing)
    .output(portfolio.omit({ agents: true, hidden: true })),
  close_position: trading
    .route(writing('/exits', 'Sell a paper position of yours, or some of it, to the bids.'))
    .input(agentSale)
    .output(positionView),
};
