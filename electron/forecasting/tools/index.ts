import { z } from 'zod';
import { UserError } from '../../../shared/model/errors.ts';
import { searchTool } from './search/index.ts';
import { seriesTool } from './series/index.ts';
import type { Tool, ToolCall } from './tool.ts';

export const TOOLS: readonly Tool[] = [searchTool, seriesTool];

/** Checks what goes in and what comes out. Whatever the caller got wrong is a `UserError`. */
export async function callTool(call: ToolCall, name: string, input: unknown): Promise<unknown> {
  const tool = TOOLS.find((known) => known.name === name);
  if (!tool)
    throw new UserError(`There is no tool "${name}". There are: ${TOOLS.map((known) => known.name).join(', ')}.`);
  const given = tool.input.safeParse(input);
  if (!given.success) throw new UserError(`Not a valid input for ${name}: ${z.prettifyError(given.error)}`);
  return tool.output.parse(await tool.run(call, given.data));
}
