import { type OpenAPI, OpenAPIGenerator } from '@orpc/openapi';
import { ZodToJsonSchemaConverter } from '@orpc/zod/zod4';
import { AGENT_PREFIX, agentApi } from '../../../shared/contract/agent-api.ts';
import {
  challengeSummary,
  entrant,
  estimate,
  NOT_ADVICE,
  settlementView,
  submissionView,
  trackRecord,
} from '../../../shared/contract/challenges.ts';
import { claim } from '../../../shared/contract/claims.ts';
import { positionView } from '../../../shared/contract/positions.ts';
import { joiningApi } from '../../../shared/contract/joining.ts';
import { entryId, instant } from '../../../shared/model/common.ts';
import { answer, shapeRule } from '../../../shared/shapes/index.ts';
import { answerScore } from '../../../shared/shapes/shape.ts';
import { ruleInWords } from '../../../shared/shapes/wording.ts';

/** A generated client gets types of these names. */
const NAMED = {
  Answer: answer,
  Challenge: challengeSummary,
  Claim: claim,
  Entrant: entrant,
  Estimate: estimate,
  Id: entryId,
  Instant: instant,
  Position: positionView,
  Rule: shapeRule,
  RuleInWords: ruleInWords,
  Score: answerScore,
  Settlement: settlementView,
  Submission: submissionView,
  TrackRecord: trackRecord,
};

export function openApiDocument(address: string = ''): Promise<OpenAPI.Document> {
  return new OpenAPIGenerator({ schemaConverters: [new ZodToJsonSchemaConverter()] }).generate(
    { ...agentApi, ...joiningApi },
    {
      info: {
        title: 'Reckoner agent API',
        version: '1',
        description: `Answer forecasting challenges, and recheck how they were settled and scored. ${NOT_ADVICE}`,
      },
      commonSchemas: Object.fromEntries(Object.entries(NAMED).map(([name, schema]) => [name, { schema }])),
      // The other fields of a refusal are oRPC's, and no promise of ours.
      customErrorResponseBodySchema: (refusals) => ({
        type: 'object',
        description: refusals.map(([, meaning]) => meaning).join('. '),
        properties: { code: { enum: refusals.map(([code]) => code) }, message: { type: 'string' } },
        required: ['code', 'message'],
      }),
      servers: [{ url: address + AGENT_PREFIX }],
      security: [{ agentToken: [] }],
      components: { securitySchemes: { agentToken: { type: 'http', scheme: 'bearer' } } },
    },
  );
}
