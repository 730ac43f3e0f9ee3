import { abilitiesOf, type ModelSettings } from '../../../shared/model/forecaster.ts';
import { formatCount } from '../../../shared/model/format.ts';
import type { JsonSchema } from '../../../shared/shapes/reply.ts';
import { wordsIn } from '../calls/bodies.ts';
import type { Failure, Message, ModelStep } from '../calls/call.ts';
import { estimateTokens, type FittedPrompt, limitFor, misfit } from '../prompts/fit.ts';
import { type Reading, tryReading } from '../replies/read.ts';
import { type GivingUp, isModelStep, type ModelRequest, type Next, type Step } from './forecaster.ts';

const LONGEST_QUOTE = 12_000;
const MOST_OVERFLOWS = 6;

/** One thing to ask of a model. */
export interface Question<Read> {
  settings: ModelSettings;
  /** The fullest prompt within this many tokens, as far as it can be cut. */
  prompt(most: number): FittedPrompt;
  /** The length of a short but complete answer. */
  answerTokens: number;
  read(text: string): Reading<Read>;
  schema?: () => JsonSchema;
  /** What a repair is told beside the problem. With null, the first reply stands. */
  reminder: string | null;
}

/** What the replies gave, the first before its repair's. A reply that left something out gives a partial answer. */
export interface Replies<Read> {
  first: Read | null;
  last: Read;
  shown: FittedPrompt['shown'];
}

/** What the steps so far have shown. */
interface Progress<Read> {
  viaChat: boolean;
  refusesSchema: boolean;
  overflows: number;
  window?: number;
  /** The most to send, as Reckoner estimates tokens. */
  most: number;
  /** A reply that awaits its repair. */
  first?: { quote: string; problem: string; answer: Read | null };
}

/** A question whose text cannot be cut. `read` throws `Unreadable` to earn the repair. */
export function plainQuestion<Read>(
  settings: ModelSettings,
  text: string,
  answerTokens: number,
  read: (text: string) => Read,
): Question<Read> {
  const prompt = { text: text.toWellFormed(), tokens: estimateTokens(text), isBare: true };
  return { settings, prompt: () => prompt, answerTokens, read: (reply) => tryReading(() => read(reply)), reminder: '' };
}

function triesSchema({ settings, schema }: Question<unknown>, { first, refusesSchema }: Progress<unknown>): boolean {
  const isOpen = settings.structuredOutput === undefined && abilitiesOf(settings).triesSchemaOnRepair;
  return isOpen && schema !== undefined && first !== undefined && !refusesSchema;
}

function messagesFor(
  { settings, reminder }: Question<unknown>,
  prompt: FittedPrompt,
  { first }: Progress<unknown>,
): Message[] {
  if (!first) return [{ role: 'user', content: prompt.text }];
  const repair = `Your last reply could not be used. ${first.problem}
Reply with the whole JSON object and nothing else. ${reminder}`.trim();
  // A server may cut an overlong conversation without a word, so a tight window gets no quote.
  const isTight = prompt.tokens + Buffer.byteLength(first.quote) > (settings.contextTokens ?? Infinity) * 0.75;
  if (!first.quote || isTight) return [{ role: 'user', content: `${prompt.text}\n\n${repair}` }];
  return [
    { role: 'user', content: prompt.text },
    { role: 'assistant', content: first.quote },
    { role: 'user', content: repair },
  ];
}

function nextCall(question: Question<unknown>, progress: Progress<unknown>): ModelRequest | GivingUp {
  const { settings, answerTokens } = question;
  const prompt = question.prompt(progress.most);
  const fail = misfit(settings, prompt.tokens, answerTokens);
  if (fail) return { fail };
  const call = {
    messages: messagesFor(question, prompt, progress),
    maxOutputTokens: limitFor(settings, answerTokens, progress.window),
    schema: settings.structuredOutput || triesSchema(question, progress) ? question.schema?.() : undefined,
    viaChat: progress.viaChat,
  };
  return { call, isRepair: progress.first !== undefined };
}

function conclude<Read>(
  question: Question<Read>,
  progress: Progress<Read>,
  read: Read | null,
  fail: string,
): Next<Replies<Read>> {
  const first = progress.first?.answer ?? null;
  const last = read ?? first;
  return last === null ? { fail } : { answer: { first, last, shown: question.prompt(progress.most).shown } };
}

function afterReply<Read>(
  question: Question<Read>,
  progress: Progress<Read>,
  step: ModelStep,
): Next<Replies<Read>> | null {
  const text = wordsIn(step.reply) ?? '';
  const { answer, problem: found } = question.read(text);
  if (found === null) return conclude(question, progress, answer, '');
  const problem =
    found + (step.wasCutOff ? ' It was cut off at the reply limit or the end of the context window.' : '');
  if (progress.first || question.reminder === null) {
    return { ...conclude(question, progress, answer, problem), problem: answer ? undefined : problem };
  }
  progress.first = { quote: text.slice(-LONGEST_QUOTE).toWellFormed().trim(), problem, answer };
  return null;
}

function afterOverflow(question: Question<unknown>, progress: Progress<unknown>, failure: Failure): GivingUp | null {
  const { window = progress.window, promptTokens } = failure;
  const prompt = question.prompt(progress.most);
  const room = window && window - limitFor(question.settings, question.answerTokens, window);
  const share = room && promptTokens ? (0.95 * room) / promptTokens : 0.7;
  // Some servers count the reply limit too, and a smaller one may be all that it takes.
  const onlyReplyTooLong = share >= 1 && window !== progress.window;
  if ((prompt.isBare && !onlyReplyTooLong) || ++progress.overflows > MOST_OVERFLOWS) {
    const size = window ? ` of ${formatCount(window)} tokens` : '';
    return {
      fail: `The question does not fit the model's context window${size}, even without sources. ${failure.message}`,
    };
  }
  progress.window = window;
  if (onlyReplyTooLong) return null;
  progress.most = progress.overflows === MOST_OVERFLOWS ? 0 : Math.floor(prompt.tokens * Math.min(share, 0.9));
  return null;
}

function afterFailure<Read>(
  question: Question<Read>,
  progress: Progress<Read>,
  failure: Failure,
): Next<Replies<Read>> | null {
  const { first } = progress;
  const { kind, message } = failure;
  if (kind === 'overflow' && !first) return afterOverflow(question, progress, failure);
  if (kind === 'overflow' && first?.quote) first.quote = '';
  else if (kind === 'absent' && !progress.viaChat && abilitiesOf(question.settings).fallsBackToChat)
    progress.viaChat = true;
  else if (kind === 'rejected' && !failure.mayBeBilled && triesSchema(question, progress))
    progress.refusesSchema = true;
  else if (!first || (kind !== 'overflow' && kind !== 'rejected')) return { fail: message, failure };
  else return conclude(question, progress, null, `${first.problem} The repair failed too. ${message}`);
  return null;
}

/** The forecaster that makes one call and one repair, and learns on the way what the server takes. */
export function converse<Read>(question: Question<Read>, steps: Step[]): Next<Replies<Read>> {
  const window = question.settings.contextTokens;
  const progress: Progress<Read> = { viaChat: false, refusesSchema: false, overflows: 0, window, most: Infinity };
  for (const step of steps.filter(isModelStep)) {
    const ending = step.failure ? afterFailure(question, progress, step.failure) : afterReply(question, progress, step);
    if (ending) return ending;
  }
  return { ...nextCall(question, progress), problem: progress.first?.problem };
}
