import { z } from 'zod';
import type { Forecast } from '../../../shared/model/forecast.ts';
import type { ModelSettings } from '../../../shared/model/forecaster.ts';
import type { Call, Failure } from '../calls/call.ts';
import type { Brief } from '../prompts/brief.ts';
import type { FittedPrompt } from '../prompts/fit.ts';
import { type Answer, answer } from '../replies/read.ts';

/** What the calls so far have shown of the server, which holds for every sample. */
const learnt = z.object({
  viaChat: z.boolean().optional(),
  isBinary: z.boolean().optional().describe('An agent that takes one market at a time'),
  refusesSchema: z.boolean().optional(),
  window: z.number().optional(),
  promptTokens: z.number().optional().describe('The most to send, as Reckoner estimates them'),
  overflows: z.int().optional(),
});

/** How far one forecast has got. It is saved with each attempt, so that any process can make the next call. */
export const dialogue = z.object({
  learnt,
  first: z
    .object({ quote: z.string(), problem: z.string(), answer: answer.nullable() })
    .optional()
    .describe('A reply that awaits its repair'),
  byMarket: z.array(answer.nullable()).optional().describe("A binary agent's answers so far"),
  attempts: z.array(z.string()).describe('Those of the sample at hand'),
  members: z.array(z.string()).describe('The samples that are done'),
});
export type Dialogue = z.infer<typeof dialogue>;

export const NEW_DIALOGUE: Dialogue = { learnt: {}, attempts: [], members: [] };

export interface Topic {
  settings: ModelSettings;
  brief: Brief;
  template: string;
}

export interface Turn {
  purpose: 'forecast' | 'repair';
  call: Call;
  /** Absent for an agent's /predict. */
  prompt?: FittedPrompt;
}

export type Outcome =
  | { next: 'call' }
  | { next: 'answer'; answer: Answer; shown: Forecast['shown']; note: string | null }
  | { next: 'fail'; reason: string; failure?: Failure };

export interface Advance {
  dialogue: Dialogue;
  /** Why this call gave no usable answer. */
  error?: string;
  outcome: Outcome;
}

/** Ready for another sample, or for another try after a failure. */
export function afresh({ learnt, members }: Dialogue): Dialogue {
  return { learnt, members, attempts: [] };
}
