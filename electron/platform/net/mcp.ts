import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { ORPCError } from '@orpc/server';
import type { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../../shared/model/errors.ts';

/** Shared, as making one takes longer than a call, and over HTTP each call has a server of its own. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

export interface McpTool {
  name: string;
  description?: string;
  inputSchema: z.ZodType;
  annotations: ToolAnnotations;
  /** Gives an object. What it throws is the call's error. */
  use(input: unknown): Promise<unknown>;
}

function asResult(result: unknown): CallToolResult {
  const structuredContent = result as Record<string, unknown>;
  return { structuredContent, content: [{ type: 'text', text: JSON.stringify(result) }] };
}

function asFailure(error: unknown): CallToolResult {
  const text = error instanceof ORPCError ? `${String(error.code)}: ${error.message}` : messageOf(error);
  return { isError: true, content: [{ type: 'text', text }] };
}

export function mcpServerOf(instructions: string, tools: McpTool[]): McpServer {
  const server = new McpServer({ name: 'reckoner', version: manifest.version }, { instructions, jsonSchemaValidator });
  for (const tool of tools) {
    const { name, description, inputSchema, annotations } = tool;
    server.registerTool(name, { description, inputSchema, annotations }, (input) =>
      tool.use(input).then(asResult, asFailure),
    );
  }
  return server;
}
