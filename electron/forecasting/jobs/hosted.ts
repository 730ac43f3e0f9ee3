import { required } from '../../../shared/model/errors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { ModelStep } from '../calls/call.ts';
import { runCommand } from '../commands/run.ts';
import type { ToolRequest, ToolStep } from '../forecasters/forecaster.ts';
import { openSession, type Session } from '../sessions/session.ts';
import { TOOLS, toolsFor } from '../tools/index.ts';
import { type Commit, type NestedCalls, nestedCalls } from './nested.ts';
import { perform, timed } from './perform.ts';
import type { Claim, EndedCall } from './steps.ts';

/** A test's question is made up, so there is nothing to find. */
function inTest(request: ToolRequest): ToolStep {
  return request.tool === 'search'
    ? { ...request, output: { results: [] } }
    : { ...request, error: 'A test question has no pages, prices or data.' };
}

async function startAgent(
  deps: Dependencies,
  claim: Claim,
  session: Session,
  calls: NestedCalls,
  signal: AbortSignal,
): Promise<ModelStep> {
  const { port, token, toolsUrl, gatewayUrl } = session;
  const call = 'call' in claim.request ? claim.request.call : undefined;
  if (call && 'stdin' in call) {
    const gateway = gatewayUrl && { OPENAI_BASE_URL: gatewayUrl, OPENAI_API_KEY: token };
    const variables = { RECKONER_TOOLS_URL: toolsUrl, RECKONER_TOKEN: token, ...gateway };
    const isBacktest = claim.task.scope?.agent?.isBacktest ?? false;
    const access = { isBacktest, port, variables, isWaiting: () => calls.isWaiting() };
    return runCommand(deps, required(claim.model, 'agent'), call, access, signal);
  }
  const gateway = gatewayUrl && { openaiBaseUrl: gatewayUrl, openaiApiKey: token };
  const predict = { ...(call && 'predict' in call && call.predict), toolsUrl, token, ...gateway };
  return (await perform(deps, { ...claim, request: { call: { predict } } }, signal)) as ModelStep;
}

function withoutToken(step: ModelStep, token: string): ModelStep {
  return JSON.parse(JSON.stringify(step).replaceAll(token, '[token]')) as ModelStep;
}

/** Makes the call of an outside agent, and serves it the tools and the gateway until that call ends. */
export async function performHosted(
  deps: Dependencies,
  claim: Claim,
  commit: Commit,
  stop: AbortSignal,
): Promise<EndedCall> {
  const { scope } = claim.task;
  const calls = nestedCalls(deps, claim, commit, stop);
  const session = await openSession({
    tools: scope ? toolsFor(deps.ledger.db, scope) : TOOLS,
    used: claim.model?.used,
    callTool: async (request, gone) => (scope ? ((await calls.call(request, gone)) as ToolStep) : inTest(request)),
    callModel: async (call, gone) => (await calls.call({ call }, gone)) as ModelStep,
  });
  const signal = AbortSignal.any([stop, calls.halted]);
  const ended = await timed(deps, claim, signal, async () =>
    withoutToken(await startAgent(deps, claim, session, calls, signal), session.token),
  ).finally(() => session.close());
  const { steps, halt } = await calls.end();
  return { ...ended, claim: { ...claim, steps }, halt, written: deps.ledger.stamp() };
}
