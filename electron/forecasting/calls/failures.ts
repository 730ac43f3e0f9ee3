import { z } from 'zod';
import { messageOf } from '../../../shared/model/errors.ts';
import { SECOND } from '../../../shared/model/time.ts';
import { connectFailure, SEE_DOCTOR } from '../../platform/net/failure.ts';
import { retryAfter } from '../../platform/net/retry.ts';
import { parsed } from '../../platform/reading/json.ts';
import { CannotLoad, ModelCrashed } from '../local/runner.ts';
import { complaintIn, wordsIn } from './bodies.ts';
import type { Failure } from './call.ts';

export interface Received {
  status: number;
  headers: Headers;
  body: string;
}

export class ReplyTooLarge extends Error {}

/** OpenAI's credit, Anthropic's credit and spend limits, and the daily quotas of Gemini and OpenRouter. */
const EXHAUSTED =
  /insufficient_quota|credit balance is too low|enforced_spend_limit_reached|API usage limits|"quotaId":\s*"\w*PerDay|models-per-day/;
/** Ollama's words, and OpenAI's. */
const REFUSED_EFFORT = /does not support thinking|unsupported (parameter|value): 'reasoning/i;
/** llama.cpp's words, which come with a 500, and OpenRouter's, with a 404. */
const REFUSED_TOOLS = /requires --jinja|Unsupported param: tools|that support tool use/i;
const OVERFLOW =
  /exceed_context_size|context[_ ](length|size|window)|(prompt|input) is too long|exceeds the maximum number of tokens|maximum model length/i;
const WINDOW = /"n_ctx":\s*(\d+)|context length (?:is|of)(?: only)? (\d+)|> (\d+) maximum|tokens allowed \((\d+)\)/i;
const PROMPT_TOKENS =
  /"n_prompt_tokens":\s*(\d+)|(\d+) (?:in the messages|input tokens|tokens >)|resulted in (\d+)|token count \((\d+)\)/i;
/** A gateway gave up, while the model behind it may have gone on. */
const GATEWAY_TIMEOUTS = [504, 524];

function excerpt(text: string): string {
  return text.slice(0, 2000).replace(/\s+/g, ' ').trim().slice(0, 300).toWellFormed();
}

function numberIn(text: string, pattern: RegExp): number | undefined {
  return Number(pattern.exec(text)?.slice(1).find(Boolean)) || undefined;
}

/** Google states its wait in the body. */
function retryDelayIn(body: string): number | undefined {
  const seconds = numberIn(body, /"retryDelay":\s*"([\d.]+)s"/);
  return seconds && Math.ceil(seconds * SECOND);
}

function kindOf(status: number, body: string): Failure['kind'] {
  if (status === 402 || EXHAUSTED.test(body)) return 'exhausted';
  if (status === 401 || body.includes('API_KEY_INVALID') || REFUSED_EFFORT.test(body)) return 'denied';
  // No wait helps a request that is larger than a whole minute's allowance.
  if (status === 429) return body.includes('Request too large') ? 'rejected' : 'limited';
  if (status === 413 || OVERFLOW.test(body)) return 'overflow';
  if (REFUSED_TOOLS.test(body)) return 'rejected';
  if (status === 404 || status === 405 || status < 400) return 'absent';
  return status === 408 || status >= 500 ? 'unavailable' : 'rejected';
}

const ADVICE: Partial<Record<Failure['kind'], string>> = {
  exhausted: " The account's credit or quota is used up.",
  denied: ' Check the key and the account.',
  absent: ' Check the base URL and the model.',
};

function failureOfStatus({ status, headers, body: whole }: Received, lead: string, now: number): Failure {
  const body = whole.slice(0, 10_000);
  const kind = kindOf(status, body);
  const said = status < 400 ? 'a redirect, which is not followed' : (complaintIn(whole) ?? body);
  const detail = excerpt(said).replace(/\.$/, '');
  const advice = REFUSED_EFFORT.test(body)
    ? ' This model takes no such reasoning effort: leave it unset.'
    : ADVICE[kind];
  return {
    kind,
    message: `${lead}${detail && `: ${detail}`}.${advice ?? ''}`,
    mayBeBilled: GATEWAY_TIMEOUTS.includes(status),
    retryAfterMs: retryAfter(headers, now) ?? retryDelayIn(body),
    window: numberIn(body, WINDOW),
    promptTokens: numberIn(body, PROMPT_TOKENS),
  };
}

/** A reply came, but no completion. */
export function failureOfReply(received: Received, now: number): Failure {
  const { status, body } = received;
  if (status >= 300) return failureOfStatus(received, `The server answered HTTP ${status}`, now);
  const complaint = complaintIn(body);
  const message = complaint
    ? `The server reported an error: ${excerpt(complaint)}`
    : "The server's reply is not in this provider's format. Check the provider and the base URL.";
  return { kind: 'rejected', message, mayBeBilled: true };
}

const BAD_GATEWAY = 502;
const STATUS_OF_CODE: Record<string, number> = { rate_limit_exceeded: 429, server_error: 500 };

const coded = z.object({ code: z.union([z.number(), z.string()]).nullish() });
const envelope = z.object({
  id: z.unknown().optional(),
  error: coded.or(z.string()).nullish(),
  choices: z.array(z.object({ error: coded.nullish(), finish_reason: z.string().nullish() })).nullish(),
  output: z.unknown().optional(),
  content: z.unknown().optional(),
});

/** A gateway that has sent its 200 before the model fails can only say so in the body. That counts as the status would. */
export function failureInSuccess(received: Received, now: number): Failure | undefined {
  const reply = received.status < 300 ? parsed(envelope, received.body) : undefined;
  if (!reply) return undefined;
  const [choice] = reply.choices ?? [];
  const error = reply.error || choice?.error;
  const isEmpty = !choice && (reply.choices !== undefined || (!!reply.id && !reply.output && !reply.content));
  const isBroken = isEmpty || !!choice?.error || choice?.finish_reason === 'error';
  if (!error && !isBroken) return undefined;
  const code = String((typeof error === 'object' && error?.code) || '');
  const status = /^[45]\d\d$/.test(code) ? Number(code) : (STATUS_OF_CODE[code] ?? (isBroken ? BAD_GATEWAY : null));
  if (status === null) return failureOfReply(received, now);
  const lead = error ? `The server reported error ${status}` : 'The server sent no whole completion';
  const failure = failureOfStatus({ ...received, status, body: error ? received.body : '' }, lead, now);
  const hasWorked = !!wordsIn(received.body) || /"(prompt|input)_tokens":\s*[1-9]/.test(received.body);
  return { ...failure, mayBeBilled: failure.mayBeBilled || hasWorked };
}

/** No whole reply came. */
export function failureOfConnection(error: unknown, server: string): Failure {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  if (cause instanceof ReplyTooLarge) return { kind: 'rejected', message: cause.message, mayBeBilled: true };
  if (cause instanceof CannotLoad) return { kind: 'absent', message: cause.message, mayBeBilled: false };
  if (cause instanceof ModelCrashed) return { kind: 'unreachable', message: cause.message, mayBeBilled: false };
  const failed = connectFailure(error);
  if (failed) {
    const advice = failed.cause === 'connection' ? 'Check the base URL, and that the server is running.' : SEE_DOCTOR;
    return { kind: 'unreachable', message: `Cannot reach ${server}: ${failed.reason}. ${advice}`, mayBeBilled: false };
  }
  return { kind: 'unavailable', message: `The call to ${server} broke off: ${messageOf(cause)}`, mayBeBilled: true };
}
