import { BY_FEED, type Search } from '../../../shared/model/context.ts';
import type { Model } from '../calls/model.ts';
import { converse, type Question } from '../forecasters/converse.ts';
import { type Forecaster, isToolStep, type ModelRequest, type Step, thenAnswer, type ToolRequest } from '../forecasters/forecaster.ts';
import type { Brief } from '../prompts/brief.ts';
import { type SearchResult, searchTool } from '../tools/search/index.ts';
import { countDropped } from '../tools/search/sift.ts';
import { plainQuery } from '../tools/search/words.ts';
import { type SeriesOutput, seriesTool } from '../tools/series/index.ts';
import { askForQueries, askForRanking } from './search-model.ts';

interface GatherJob {
  brief: Brief;
  /** The search model, if there is one. */
  model: Model | null;
  readsFeed: boolean;
  readsNews: boolean;
  maxSources: number;
}

/** What a context is made of. */
export interface Findings {
  series?: SeriesOutput;
  chosen: SearchResult[];
  search: Search;
}

/** The search model's next call, or its answer, or a warning that says what is done without it. */
interface Advice<Read> {
  request?: ModelRequest | ToolRequest;
  read?: Read;
  warning?: string;
  problem?: string;
}

function consult<Read>(name: string, question: Question<Read>, steps: Step[], fallback: string): Advice<Read> {
  const next = converse(question, steps);
  if ('answer' in next) return { read: next.answer.last };
  if (!('fail' in next)) return { request: next };
  return {
    warning: `The search model could not be used, so ${fallback}. "${name}" failed. ${next.fail}`,
    problem: next.problem,
  };
}

/** Queries, one search, and a ranking. Without the model, the query is a plain one and the results keep their order. */
const findNews: Forecaster<GatherJob, Findings> = ({ brief, model, maxSources }, steps) => {
  const at = steps.findIndex((step) => isToolStep(step, searchTool.name));
  const fallback = 'the query is a plain one and the results are unranked';
  const asked = model
    ? consult(model.name, askForQueries(model.settings, brief), at < 0 ? steps : steps.slice(0, at), fallback)
    : {};
  if (asked.request) return asked.request;
  const queries = asked.read ?? [plainQuery(brief.terms)];
  const searched = steps.find((step) => isToolStep(step, searchTool.name));
  if (!searched) return { tool: searchTool.name, input: { query: queries }, problem: asked.problem };
  if (searched.error) return { fail: searched.error };

  const { results, ...search } = searchTool.output.parse(searched.output);
  const ranked =
    model && asked.read && results.length > 0
      ? consult(
          model.name,
          askForRanking(model.settings, brief, results, maxSources),
          steps.slice(at),
          'the results are unranked',
        )
      : {};
  if (ranked.request) return ranked.request;
  const { chosen = results, warnings = [] } = ranked.read ?? {};
  countDropped(search.dropped, 'irrelevant', results.length - chosen.length);
  countDropped(search.dropped, 'surplus', chosen.length - maxSources);
  const said = [asked.warning, ...search.warnings, ranked.warning, ...warnings].filter((one) => one !== undefined);
  const record = { ...search, queries, model: asked.read && model?.id, warnings: said };
  return { answer: { chosen: chosen.slice(0, maxSources), search: record }, problem: ranked.problem };
};

const NO_NEWS: Findings = { chosen: [], search: { queries: [], backEnds: [], retrospective: false, dropped: {} } };

/** The forecaster whose answer is a context: a feed's recent values, and the news. A feed that fails is on record as failed. */
export const gatherer: Forecaster<GatherJob, Findings> = (job, steps) => {
  const read = steps.find((step) => isToolStep(step, seriesTool.name));
  if (job.readsFeed && !read) return { tool: seriesTool.name, input: {} };
  return thenAnswer(job.readsNews ? findNews(job, steps) : { answer: NO_NEWS }, (news) => {
    const series = read && !read.error ? seriesTool.output.parse(read.output) : undefined;
    if (!series?.values.length && !read?.error) return news;
    const feed = { name: BY_FEED, results: series?.values.length ?? 0, error: read?.error };
    return { ...news, series, search: { ...news.search, backEnds: [feed, ...news.search.backEnds] } };
  });
};
