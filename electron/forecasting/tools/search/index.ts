import { z } from 'zod';
import type { BackEndId, ResearchSettings } from '../../../../shared/contract/research.ts';
import { instant } from '../../../../shared/model/common.ts';
import { search } from '../../../../shared/model/context.ts';
import { UserError } from '../../../../shared/model/errors.ts';
import { DAY, toInstant } from '../../../../shared/model/time.ts';
import { getRound } from '../../../ledger/queries/rounds.ts';
import { isPast, type Tool } from '../tool.ts';
import { currentContext, isOwn, removedSources } from './contexts.ts';
import { resultsOf, searchBackEnd } from './search.ts';
import { mayCharge, readResearchSettings } from './settings.ts';
import { countDropped, sift } from './sift.ts';

export const MOST_QUERIES = 3;
export const ALL_OFF = 'Every search back end is off. Turn one on in Settings.';
const MOST_RESULTS = 40;

const query = z.string().trim().min(1).max(500);

const result = z.object({
  title: z.string(),
  url: z.string(),
  text: z.string().describe('An excerpt. Empty where the back end gives headlines alone'),
  publishedAt: instant.optional().describe('Absent if undated'),
  via: z.string().describe('The back end that found it'),
});
export type SearchResult = z.infer<typeof result>;

const output = search
  .omit({ queries: true, model: true })
  .required()
  .extend({ results: z.array(result) });
type SearchOutput = z.infer<typeof output>;

/** Those that are on, and that a job may use. */
export function backEndsFor({ backEnds }: ResearchSettings, scope: { mayCharge: boolean }): BackEndId[] {
  return backEnds.filter((id) => scope.mayCharge || !mayCharge(id));
}

export const searchTool: Tool<{ query: string | string[] }, SearchOutput> = {
  name: 'search',
  description:
    'Searches the news of the weeks before the moment of the forecast. Gives each story once, the best first.',
  input: z.object({
    query: query.or(z.array(query).min(1).max(MOST_QUERIES)).describe('A few keywords, or a list of such queries'),
  }),
  output,
  async run(call, input) {
    const { deps, signal, round, asOf } = call;
    const { ledger } = deps;
    const settings = readResearchSettings(ledger.db);
    const span = { deps, settings, signal, from: asOf - settings.lookBackDays * DAY, until: asOf };
    const queries = [input.query].flat();
    const searches = backEndsFor(settings, call).map((id) => searchBackEnd(span, id, queries));
    const answers = (await Promise.all(searches)).flat();
    if (answers.length === 0) throw new UserError(ALL_OFF);
    // Judged only now: what counts is when the results were fetched.
    const retrospective = isPast(ledger, call);
    const { candidates, dropped } = sift(answers, {
      moment: asOf,
      retrospective,
      removed: removedSources(ledger.db, ledger.author, getRound(ledger.db, round).event),
      own: currentContext(ledger.db, round).sources.filter(isOwn),
    });
    countDropped(dropped, 'surplus', candidates.length - MOST_RESULTS);
    return {
      results: candidates
        .slice(0, MOST_RESULTS)
        .map(({ date, ...found }) => ({ ...found, publishedAt: date ? toInstant(date.at) : undefined })),
      backEnds: answers.map((one) => ({ name: one.name, results: resultsOf(one).length, error: one.error })),
      warnings: [...new Set(answers.flatMap(({ pages }) => pages.flatMap(({ warning }) => warning ?? [])))],
      retrospective,
      dropped,
    };
  },
};
