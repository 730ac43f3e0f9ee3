import { z } from 'zod';
import { UserError } from '../../../shared/model/errors.ts';
import type { Step, ToolRequest } from '../forecasters/forecaster.ts';
import { searchTool } from './search/index.ts';
import { seriesTool } from './series/index.ts';
import type { Tool, ToolCall } from './tool.ts';

const TOOLS: readonly Tool[] = [searchTool, seriesTool];

/** Checks what goes in and what comes out. Whatever the caller got wrong is the step's error. */
export async function callTool(call: ToolCall, { tool: name, input }: ToolRequest): Promise<Step> {
  const failed = (error: string): Step => ({ tool: name, input, error });
  const tool = TOOLS.find((known) => known.name === name);
  if (!tool) return failed(`There is no tool "${name}". There are: ${TOOLS.map((known) => known.name).join(', ')}.`);
  const given = tool.input.safeParse(input);
  if (!given.success) return failed(`Not a valid input for ${name}: ${z.prettifyError(given.error)}`);
  try {
    return { tool: name, input, output: tool.output.parse(await tool.run(call, given.data)) };
  } catch (error) {
    if (call.signal?.aborted) return failed('The call was stopped.');
    if (error instanceof UserError) return failed(error.message);
    throw error;
  }
}
