import { messageOf, required, UserError } from '../../../shared/model/errors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { sendCall } from '../calls/send.ts';
import type { ModelRequest, Step, ToolRequest } from '../forecasters/forecaster.ts';
import { isModelStep } from '../forecasters/forecaster.ts';
import { modelKey } from '../forecasters/keys.ts';
import type { Claim } from './claim.ts';
import type { EndedCall } from './settle.ts';

async function runTool(
  deps: Dependencies,
  { task }: Claim,
  { tool, input }: ToolRequest,
  signal: AbortSignal,
): Promise<Step> {
  // Most runs call no tool, and so need not load the search back ends.
  const { callTool } = await import('../tools/index.ts');
  try {
    return {
      tool,
      input,
      output: await callTool({ ...required(task.scope, 'tool scope'), deps, signal }, tool, input),
    };
  } catch (error) {
    if (!(error instanceof UserError) && !signal.aborted) throw error;
    return { tool, input, error: signal.aborted ? 'The call was stopped.' : messageOf(error) };
  }
}

async function callModel(deps: Dependencies, claim: Claim, { call }: ModelRequest, signal: AbortSignal): Promise<Step> {
  const model = required(claim.model, 'model');
  if (!claim.refusal) return sendCall(deps, model, model.key ?? modelKey(deps, model)?.key, call, signal);
  return { request: '', wasCutOff: false, failure: { kind: 'denied', message: claim.refusal, mayBeBilled: false } };
}

/** Makes a claim's one call. A failure is a result, to be recorded like any other. */
export async function perform(deps: Dependencies, claim: Claim, signal: AbortSignal): Promise<EndedCall> {
  const { request } = claim;
  const startedAt = performance.now();
  const step = await ('tool' in request
    ? runTool(deps, claim, request, signal)
    : callModel(deps, claim, request, signal));
  const wasStopped = isModelStep(step) ? step.failure?.kind === 'stopped' : signal.aborted && step.error !== undefined;
  const latencyMs = Math.round(performance.now() - startedAt);
  return { claim, step, wasStopped, latencyMs, written: deps.ledger.stamp(), endedAt: deps.clock.now() };
}
