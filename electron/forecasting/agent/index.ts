import { isDeepStrictEqual } from 'node:util';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { stepsOf } from '../../../shared/model/forecaster.ts';
import { rewriteCitations } from '../../../shared/presentation/citations.ts';
import { converseOn, type Learnt, learntOf, type Question } from '../forecasters/converse.ts';
import {
  type Forecaster,
  isModelStep,
  type Next,
  type Notes,
  type Step,
  thenAnswer,
} from '../forecasters/forecaster.ts';
import { type ForecastJob, forecastQuestion, type Sample, sampleOf } from '../forecasters/prompted.ts';
import { askedIn, type Brief, overAllMarkets } from '../prompts/brief.ts';
import { estimateTokens } from '../prompts/fit.ts';
import { type Answer, tryReading } from '../replies/read.ts';
import { type Belief, FINISH, isMove, type Move, moveSchema, offersOf, readMove } from './moves.ts';
import { beliefText, type FoundPage, type Notebook, noteCall } from './notes.ts';
import { agentPrompt, answerInstructions, replyTokens, stepInstructions } from './prompt.ts';

/** What a tool's step records in place of a result. The agent then answers. */
const OUT_OF_TIME = 'Not run: the prices were about to go stale, or the event to close, so the research ended.';
const MOST_MISSES_IN_A_ROW = 2;
/** Of the addresses that a schema offers. */
const MOST_URLS = 16;
const LONGEST_URL = 250;

/** One trial, as far as its steps have been gone through. */
interface Trial {
  job: ForecastJob;
  /** Those still to be gone through. */
  steps: Step[];
  learnt: Learnt;
  notebook: Notebook;
  /** The tools are asked for in plain JSON. */
  isPlain: boolean;
  /** What the latest reply came to. */
  notes: Notes;
}

function stepQuestion({ job, notebook, isPlain, notes }: Trial, stepsLeft: number): Question<Move> {
  const { settings, brief } = job;
  const asked = askedIn(brief);
  // It looks at least once.
  const tools = [...(job.tools ?? []), ...(notebook.calls.length > 0 ? [FINISH] : [])];
  const offers = isPlain ? undefined : offersOf(tools, asked);
  const instructions = stepInstructions(brief, { tools, isPlain, stepsLeft, problem: notes.problem });
  const urls = notebook.pages
    .map(({ url }) => url)
    .filter((url) => Buffer.byteLength(JSON.stringify(url)) <= LONGEST_URL);
  // Left to itself, a small model makes the same search at every step.
  const hasJustFound = notebook.calls.at(-1)?.tool === 'search' && urls.length > 0;
  const allowed = tools.filter(({ name }) => name !== 'search' || !hasJustFound);
  return {
    settings,
    prompt: (most) => agentPrompt(job, notebook, instructions, most, offers && estimateTokens(JSON.stringify(offers))),
    answerTokens: replyTokens(brief),
    read: (text, use) => tryReading(() => readMove(text, use, [...tools, FINISH], asked)),
    tools: offers,
    schema: isPlain ? () => moveSchema(allowed, asked, urls.slice(-MOST_URLS)) : undefined,
    needsSchema: true,
    reminder: null,
  };
}

function recorded(belief: Belief, brief: Brief): Notes['belief'] {
  return {
    probabilities: overAllMarkets(brief, belief.estimate?.probabilities ?? []),
    text: beliefText(belief, brief),
  };
}

/** Takes the move's result from the steps. A call that was made before is shown again, and not paid for again. */
function takeResult({ job, steps, notebook }: Trial, { tool, input }: Move): Next<never> | null {
  const [following] = steps;
  const made = notebook.calls.find((call) => !call.error && call.tool === tool && isDeepStrictEqual(call.input, input));
  if (following && !isModelStep(following)) {
    steps.shift();
    noteCall(notebook, job.brief, following);
  } else if (made) noteCall(notebook, job.brief, made);
  else if (!following)
    return { tool, input, denial: job.isPressed && notebook.calls.length > 0 ? OUT_OF_TIME : undefined };
  return null;
}

/** The next step of the research, or null once it is over. */
function research(trial: Trial): Next<never> | null {
  const { job, steps, notebook } = trial;
  let misses = 0;
  for (let left = stepsOf(job.settings); left > 0 && misses < MOST_MISSES_IN_A_ROW; ) {
    const next = converseOn(stepQuestion(trial, left), steps, trial.learnt);
    if ('answer' in next) {
      const move = next.answer.last;
      trial.notes = { belief: move.belief ? recorded(move.belief, job.brief) : undefined };
      notebook.belief = move.belief ?? notebook.belief;
      [left, misses] = [left - 1, 0];
      if (move.tool === FINISH.name) return null;
      const request = takeResult(trial, move);
      if (request) return request;
      if (notebook.calls.at(-1)?.error !== OUT_OF_TIME) continue;
      notebook.calls.pop();
      return null;
    }
    if (!('fail' in next)) return next;
    const { failure, problem, isHopeless } = next;
    trial.notes = { problem };
    const refusesTools = !trial.isPlain && failure?.kind === 'rejected' && !failure.mayBeBilled;
    if (!refusesTools && (problem === undefined || isHopeless)) return next;
    // Learning that the model or its server has no tool calling takes none of its steps.
    if (trial.isPlain) [left, misses] = [left - 1, misses + 1];
    trial.isPlain = true;
  }
  if (notebook.calls.length > 0) return null;
  return { fail: `The model called no tool, even when asked in plain JSON. ${trial.notes.problem ?? ''}`.trim() };
}

function answerQuestion({ job, notebook }: Trial): Question<Answer> {
  const question = forecastQuestion(job);
  const instructions = answerInstructions(job.brief, notebook);
  return {
    ...question,
    prompt: (most) => agentPrompt(job, notebook, instructions, most),
    answerTokens: replyTokens(job.brief),
    read(text) {
      if (isMove(text)) return { answer: null, problem: 'The reply is one more step, and not the final answer.' };
      return question.read(text);
    },
  };
}

function linkTo({ url }: FoundPage): string {
  const { hostname = '', href = '' } = URL.parse(url) ?? {};
  return hostname ? `[${hostname}](${href.replaceAll('(', '%28').replaceAll(')', '%29')})` : '';
}

/** A page's number means nothing outside its trial, so the rationale links to the page instead. */
function withSources(sample: Sample, pages: FoundPage[]): Sample {
  const pageOf = (number: number): FoundPage | undefined => pages.find((page) => page.number === number);
  const rationale = rewriteCitations(sample.rationale, (numbers) => {
    if (!numbers.some(pageOf)) return null;
    const marks = numbers.map((number) => {
      const page = pageOf(number);
      return page ? linkTo(page) : `[${number}]`;
    });
    return ` (${marks.filter(Boolean).join(', ')})`;
  }).replace(/  (?=\(\[)/g, ' ');
  const sources: Forecast['sources'] = sample.cites
    .flatMap((number) => pageOf(number) ?? [])
    .map(({ url, title }) => ({ url, title: title || undefined }));
  return { ...sample, rationale, sources };
}

/**
 * One trial of the built-in agent. Each step is a fresh request that holds the question, the belief, the calls so far
 * and the latest result, so a prompt has a greatest size and no provider's reasoning has to be sent back.
 */
export const builtInAgent: Forecaster<ForecastJob, Sample> = (job, steps) => {
  const { settings, brief, tools = [] } = job;
  const trial: Trial = {
    job,
    steps: [...steps],
    learnt: learntOf(settings),
    notebook: { belief: null, calls: [], pages: [] },
    isPlain: settings.structuredOutput === true,
    notes: {},
  };
  const step = tools.length > 0 ? research(trial) : null;
  // Notes go with the last step alone, which a later failure has taken the place of.
  const last = steps.at(-1);
  if (step) return { ...step, ...(last && isModelStep(last) && !last.failure && trial.notes) };
  const notes = trial.steps.length === 0 && trial.notes;
  const next = converseOn(answerQuestion(trial), trial.steps, trial.learnt);
  const answered = thenAnswer(next, (replies) =>
    withSources(sampleOf(askedIn(brief).names, replies), trial.notebook.pages),
  );
  return { ...answered, ...notes };
};
