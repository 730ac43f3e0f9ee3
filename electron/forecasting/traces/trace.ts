import { type Trace, type TraceStep, type Trial, withheldPart } from '../../../shared/contract/traces.ts';
import type { Attempt } from '../../../shared/model/attempt.ts';
import { showsPrices } from '../../../shared/model/common.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { pageKey } from '../../../shared/model/links.ts';
import { answerInWords } from '../../../shared/presentation/challenge-words.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { asksOf, type Baseline, marketProbability } from '../../../shared/scoring/price.ts';
import { answer } from '../../../shared/shapes/index.ts';
import { ruleOf } from '../../../shared/shapes/markets.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { findSeq, readEntry, readRound, readVersion } from '../../ledger/entries.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { getRound, readQuotes } from '../../ledger/queries/rounds.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import { memoized, type Reader } from '../../ledger/sql.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { type Chain, chainsOf, findSubject, headOf } from '../../questions/traces/find.ts';
import { viewStep, withheldOf } from '../../questions/traces/steps.ts';
import { lastSourceNumber } from '../agent/notes.ts';
import { roundNamed } from '../jobs/rounds.ts';
import { readBrief } from '../prompts/brief.ts';

function attemptsIn({ calls }: Chain): Attempt[] {
  return calls.flatMap(({ body }) => ('tool' in body ? [] : body));
}

/** As the built-in agent numbered them, which is how its beliefs cite them. */
function withPageNumbers(db: Reader, round: number, chain: Chain, steps: TraceStep[]): TraceStep[] {
  const [first] = attemptsIn(chain);
  if (!first?.round || !first.mode) return steps;
  const context = findSeq(db, first.context ?? '') ?? null;
  const key = { round, roundEntry: readEntry(db, first.round).seq, context, mode: first.mode };
  const taken = lastSourceNumber(readBrief(db, key, first.written.at));
  const numbers = new Map<string, number>();
  const numberOf = (url: string): number => memoized(numbers, url, () => taken + numbers.size + 1);
  return steps.map((step) =>
    step.isRetried ? step : { ...step, pages: step.pages.map((page) => ({ ...page, number: numberOf(page.url) })) },
  );
}

/** Each with the page that a tool returned for it: the one that was read, sooner than a search's. */
function citedIn({ sources = [] }: Forecast, steps: TraceStep[]): Trace['cited'] {
  const { reads = [], others = [] } = Object.groupBy(steps, ({ tool }) => (tool === 'read' ? 'reads' : 'others'));
  const returned = new Map([...others, ...reads].flatMap(({ pages }) => pages).map((one) => [pageKey(one.url), one]));
  return sources.map(({ title = null, url = null }) => ({
    title,
    url,
    page: returned.get(pageKey(url ?? '')) ?? null,
  }));
}

function totalsOf(steps: TraceStep[]): Pick<Trace, 'costUsd' | 'unpricedCalls' | 'latencyMs'> {
  const seen = steps.filter(({ isSelfReported }) => !isSelfReported);
  const hosts = seen.filter(({ kind }) => kind === 'command' || kind === 'agent');
  return {
    costUsd: sumOf(seen.flatMap(({ costUsd }) => costUsd ?? [])),
    unpricedCalls: seen.filter(({ costUsd }) => costUsd === null).length,
    latencyMs: sumOf((hosts.length > 0 ? hosts : seen).flatMap(({ latencyMs }) => latencyMs ?? [])),
  };
}

export function readTrace(db: Reader, id: string, baseline: Baseline): Disclosed<Trace> {
  const subject = findSubject(db, id);
  const { body } = readEntry(db, subject.seq, 'forecast', 'attempt');
  const forecast = subject.standing !== null && 'probabilities' in body ? body : undefined;
  const chains = chainsOf(db, subject);
  const calls = chains.flatMap((chain) => chain.calls);
  if (calls.length === 0) throw new UserError(`The forecast ${id} has no calls behind it.`);
  const { settings } = readEntry(db, body.forecaster, 'forecaster').body;
  const terms = readVersion(db, readRound(db, required(body.round, 'round')).body.question).body;
  const statedIn = (one?: Forecast): Trial['answer'] => {
    const given = answer.safeParse(one?.answer).data;
    return one
      ? { probabilities: one.probabilities, inWords: given ? answerInWords(given, ruleOf(terms) ?? undefined) : null }
      : null;
  };
  const trials = chains.map((chain) => {
    const steps = chain.calls.map((call) => viewStep(db, call, settings));
    return {
      steps: settings?.agent ? withPageNumbers(db, subject.round, chain, steps) : steps,
      answer: statedIn(chain.answer),
    };
  });
  const steps = trials.flatMap((trial) => trial.steps);
  const quotes = readQuotes(db, subject.round);
  const priceOf = (market: string): number | null => {
    const quote = quotes.get(market);
    const asks = quote && asksOf(quote);
    return asks ? marketProbability(asks.yes, asks.no, baseline) : null;
  };
  const { key, title } = getEvent(db, getRound(db, subject.round).event);
  const withheld = new Set(calls.flatMap((call) => withheldOf(db, call)));
  const result = {
    ...headOf(db, subject, readVariants(db)),
    event: key,
    title,
    markets: terms.markets.map(({ id: market, label }) => ({ id: market, label, price: priceOf(market) })),
    sawPrices: body.mode === undefined || showsPrices(body.mode),
    sealed: body.sealed ?? null,
    answer: statedIn(forecast),
    trials,
    cited: forecast ? citedIn(forecast, steps) : [],
    ...totalsOf(steps),
    selfReportedCostUsd: forecast?.selfReportedCostUsd ?? null,
    withheld: withheldPart.options.filter((part) => withheld.has(part)),
  };
  return { result, events: [key] };
}

export function readToolCall(db: Reader, id: string): Disclosed<{ input: string; output: string | null }> {
  const { round, input, output } = readEntry(db, id, 'step').body;
  return {
    result: { input: readBlob(db, input), output: output === undefined ? null : readBlob(db, output) },
    events: [getEvent(db, roundNamed(db, round).event).key],
  };
}
