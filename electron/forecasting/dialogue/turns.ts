import type { ModelSettings } from '../../../shared/model/forecaster.ts';
import { formatCount } from '../../../shared/model/format.ts';
import type { Exchange, Failure, Message, ModelCall } from '../calls/call.ts';
import { type FittedPrompt, fitPrompt, replyLimit } from '../prompts/fit.ts';
import { FORMS } from '../prompts/forms.ts';
import { quoted } from '../replies/probabilities.ts';
import { type Answer, readReply } from '../replies/read.ts';
import { replySchema } from '../replies/schema.ts';
import { afterPredict, predictTurn } from './agent.ts';
import { type Advance, afresh, type Dialogue, type Topic, type Turn } from './state.ts';

const LONGEST_QUOTE = 12_000;
const MOST_OVERFLOWS = 6;

function namesOf({ brief }: Topic): string[] {
  return brief.markets.map(({ name }) => name);
}

type FirstReply = NonNullable<Dialogue['first']>;

export function awaitingRepair(text: string, problem: string, answer: Answer | null): FirstReply {
  return { quote: text.slice(-LONGEST_QUOTE).toWellFormed().trim(), problem, answer };
}

export function explainProblem(problem: string, { wasCutOff }: Exchange): string {
  return wasCutOff ? `${problem} It was cut off at the reply limit or the end of the context window.` : problem;
}

/** A server may cut an overlong conversation without a word, so a tight window gets no quote. */
export function isTight({ contextTokens = Infinity }: ModelSettings, promptTokens: number, first: FirstReply): boolean {
  return promptTokens + Buffer.byteLength(first.quote) > contextTokens * 0.75;
}

export function withRepair(prompt: string, first: FirstReply | undefined, reminder = ''): Message[] {
  if (!first) return [{ role: 'user', content: prompt }];
  const repair = `Your last reply could not be used. ${first.problem}
Reply with the whole JSON object and nothing else. ${reminder}`.trim();
  if (!first.quote) return [{ role: 'user', content: `${prompt}\n\n${repair}` }];
  return [
    { role: 'user', content: prompt },
    { role: 'assistant', content: first.quote },
    { role: 'user', content: repair },
  ];
}

/** Unless told otherwise, a compatible server gets the schema with a repair: small models need it, but not all servers take it. */
function triesSchema({ settings }: Topic, { first, learnt }: Dialogue): boolean {
  const isOpen = settings.structuredOutput === undefined && settings.provider === 'openai-compatible';
  return isOpen && first !== undefined && !learnt.refusesSchema;
}

/** The call to make next. It throws a `UserError` if the question cannot fit. */
export function nextTurn(topic: Topic, dialogue: Dialogue, now: number): Turn {
  const { settings, brief, template } = topic;
  const { learnt, first } = dialogue;
  if (settings.provider === 'prophet-agent' && !learnt.viaChat && !settings.baseUrl.endsWith('/chat/completions')) {
    return predictTurn(brief, dialogue, now);
  }
  const prompt = fitPrompt(template, brief, settings, learnt.promptTokens);
  const repair = first && isTight(settings, prompt.tokens, first) ? { ...first, quote: '' } : first;
  const value = brief.form ? FORMS[brief.form].value : 'a decimal between 0 and 1';
  const call: ModelCall = {
    messages: withRepair(prompt.text, repair, `Give every market, by its exact name, ${value}.`),
    maxOutputTokens: replyLimit(settings, brief, learnt.window),
    schema:
      settings.structuredOutput || triesSchema(topic, dialogue) ? replySchema(namesOf(topic), brief.form) : undefined,
    viaChat: learnt.viaChat,
  };
  return { purpose: first ? 'repair' : 'forecast', call, prompt };
}

/** Ends a sample with what its replies gave. The repair's numbers stand, and the first reply fills its gaps. */
function conclude(
  topic: Topic,
  dialogue: Dialogue,
  prompt: FittedPrompt,
  last: Answer | null,
  reason: string,
): Advance {
  const earlier = dialogue.first?.answer;
  const main = last?.rationale || !earlier ? last : earlier;
  if (!main) return { dialogue: afresh(dialogue), outcome: { next: 'fail', reason } };
  const names = namesOf(topic);
  const probabilities = names.map((_, index) => last?.probabilities[index] ?? earlier?.probabilities[index] ?? null);
  const missing = names.filter((_, index) => probabilities[index] === null);
  const note = missing.length > 0 ? `Even after a repair, there is no answer for ${quoted(missing)}.` : null;
  return { dialogue, outcome: { next: 'answer', answer: { ...main, probabilities }, shown: prompt.shown, note } };
}

function afterReply(topic: Topic, dialogue: Dialogue, prompt: FittedPrompt, exchange: Exchange): Advance {
  const { answer, problem } = readReply(exchange.text, namesOf(topic), topic.brief.form);
  if (problem === null) return conclude(topic, dialogue, prompt, answer, '');
  const error = explainProblem(problem, exchange);
  if (dialogue.first) return { ...conclude(topic, dialogue, prompt, answer, error), error: answer ? undefined : error };
  const first = awaitingRepair(exchange.text, error, answer);
  return { dialogue: { ...dialogue, first }, error, outcome: { next: 'call' } };
}

function afterOverflow(topic: Topic, dialogue: Dialogue, prompt: FittedPrompt, failure: Failure): Advance {
  const { learnt } = dialogue;
  const { window = learnt.window, promptTokens } = failure;
  const overflows = (learnt.overflows ?? 0) + 1;
  const room = window && window - replyLimit(topic.settings, topic.brief, window);
  const share = room && promptTokens ? (0.95 * room) / promptTokens : 0.7;
  // Some servers count the reply limit too, and a smaller one may be all that it takes.
  const onlyReplyTooLong = share >= 1 && window !== learnt.window;
  if ((prompt.isBare && !onlyReplyTooLong) || overflows > MOST_OVERFLOWS) {
    const size = window ? ` of ${formatCount(window)} tokens` : '';
    const reason = `The question does not fit the model's context window${size}, even without sources. ${failure.message}`;
    return { dialogue: { ...afresh(dialogue), learnt: {} }, outcome: { next: 'fail', reason } };
  }
  const most = overflows === MOST_OVERFLOWS ? 0 : Math.floor(prompt.tokens * Math.min(share, 0.9));
  const next = { ...learnt, window, overflows, promptTokens: onlyReplyTooLong ? learnt.promptTokens : most };
  return { dialogue: { ...dialogue, learnt: next }, outcome: { next: 'call' } };
}

function afterFailure(topic: Topic, dialogue: Dialogue, prompt: FittedPrompt, failure: Failure): Advance {
  const { first, learnt } = dialogue;
  const { kind, message } = failure;
  if (kind === 'overflow' && !first) return afterOverflow(topic, dialogue, prompt, failure);
  if (kind === 'overflow' && first?.quote) {
    return { dialogue: { ...dialogue, first: { ...first, quote: '' } }, outcome: { next: 'call' } };
  }
  if (kind === 'rejected' && !failure.mayBeBilled && triesSchema(topic, dialogue)) {
    return { dialogue: { ...dialogue, learnt: { ...learnt, refusesSchema: true } }, outcome: { next: 'call' } };
  }
  if (first && (kind === 'overflow' || kind === 'rejected')) {
    return conclude(topic, dialogue, prompt, null, `${first.problem} The repair failed too. ${message}`);
  }
  return { dialogue, outcome: { next: 'fail', reason: message, failure } };
}

function mayUseChat({ settings }: Topic, { learnt }: Dialogue, { call }: Turn): boolean {
  if (learnt.viaChat) return false;
  return 'predict' in call
    ? !learnt.isBinary && !settings.baseUrl.endsWith('/predict')
    : settings.provider === 'openai';
}

/** What a call's result means for its forecast. */
export function advance(topic: Topic, dialogue: Dialogue, turn: Turn, exchange: Exchange): Advance {
  const { failure } = exchange;
  if (failure?.kind === 'absent') {
    const viaChat = mayUseChat(topic, dialogue, turn);
    return {
      dialogue: { ...dialogue, learnt: { ...dialogue.learnt, viaChat } },
      error: failure.message,
      outcome: viaChat ? { next: 'call' } : { next: 'fail', reason: failure.message, failure },
    };
  }
  if (!turn.prompt) return afterPredict(topic.brief, dialogue, exchange);
  if (!failure) return afterReply(topic, dialogue, turn.prompt, exchange);
  return { ...afterFailure(topic, dialogue, turn.prompt, failure), error: failure.message };
}
