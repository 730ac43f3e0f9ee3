import { messageOf } from '../../../shared/model/errors.ts';
import type { ModelSettings } from '../../../shared/model/forecaster.ts';
import { SECOND } from '../../../shared/model/time.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { redact } from '../../platform/keys/redact.ts';
import { servedModelIn } from './bodies.ts';
import type { Call, Completion, Exchange, Failure } from './call.ts';
import { failureOfConnection, failureOfReply } from './failures.ts';
import type { ModelSetup } from './model.ts';
import { complete } from './sdk.ts';
import { openWire, type Wire } from './wire.ts';

/** Forecasters at one server share its concurrency and its pauses. */
export function serverOf({ baseUrl }: ModelSettings): string {
  return new URL(baseUrl).origin;
}

async function predict(
  { baseUrl }: ModelSettings,
  key: string | undefined,
  body: object,
  wire: Wire,
): Promise<Completion> {
  const response = await wire.fetch(`${baseUrl.replace(/\/predict$/, '')}/predict`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return { wasCutOff: false };
}

/** Makes exactly one HTTP call. It never throws: a failure is a result, to be recorded like any other. */
export async function sendCall(
  deps: Dependencies,
  { settings, options }: ModelSetup,
  key: string | undefined,
  call: Call,
  signal?: AbortSignal,
): Promise<Exchange> {
  // The network runs in real time, whatever the clock says.
  const deadline = AbortSignal.timeout(Math.ceil(options.timeoutSeconds * SECOND));
  const wire = openWire(deps.fetch, key, AbortSignal.any(signal ? [signal, deadline] : [deadline]));

  function explain(error: unknown): Failure {
    const mayBeBilled = wire.sent !== undefined;
    if (wire.received) return failureOfReply(wire.received, deps.clock.now());
    if (signal?.aborted) return { kind: 'stopped', message: 'The call was stopped before a reply came.', mayBeBilled };
    if (!mayBeBilled) return { kind: 'rejected', message: `The call was not sent: ${messageOf(error)}`, mayBeBilled };
    if (!deadline.aborted) return failureOfConnection(error, serverOf(settings));
    return { kind: 'timeout', message: `No reply came within ${options.timeoutSeconds} s.`, mayBeBilled };
  }

  let outcome: Completion & { failure?: Failure };
  try {
    signal?.throwIfAborted();
    if (key && /[^ -~]/.test(key)) throw new Error('its key holds a line break or another character that no key has.');
    outcome = await ('predict' in call
      ? predict(settings, key, call.predict, wire)
      : complete(settings, key, call, wire));
  } catch (error) {
    const failure = explain(error);
    outcome = { wasCutOff: false, failure: { ...failure, message: redact(failure.message, key) } };
  }
  const reply = wire.received?.body;
  return { ...outcome, request: wire.sent ?? '', reply, servedModel: servedModelIn(reply ?? '') };
}
