import { type OpenAPI, OpenAPIGenerator } from '@orpc/openapi';
import { ZodToJsonSchemaConverter } from '@orpc/zod/zod4';
import { AGENT_PREFIX, agentApi } from '../../../shared/contract/agent-api.ts';
import { NOT_ADVICE } from '../../../shared/contract/challenges.ts';

export function openApiDocument(): Promise<OpenAPI.Document> {
  return new OpenAPIGenerator({ schemaConverters: [new ZodToJsonSchemaConverter()] }).generate(agentApi, {
    info: {
      title: 'Reckoner agent API',
      version: '1',
      description: `Answer forecasting challenges, and recheck how they were settled and scored. ${NOT_ADVICE}`,
    },
    servers: [{ url: AGENT_PREFIX }],
    security: [{ agentToken: [] }],
    components: { securitySchemes: { agentToken: { type: 'http', scheme: 'bearer' } } },
  });
}
