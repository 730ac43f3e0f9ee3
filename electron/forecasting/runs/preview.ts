import type { ContextMode } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { toInstant } from '../../../shared/model/time.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { eventNamed } from '../../ledger/queries/events.ts';
import { roundsOf } from '../../ledger/queries/rounds.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { getModel } from '../forecasters/configured.ts';
import { roundNamed } from '../jobs/rounds.ts';
import { readBrief } from '../prompts/brief.ts';
import { answerTokens, fitPrompt, misfit } from '../prompts/fit.ts';
import { checkTemplate } from '../prompts/render.ts';
import { activePrompt, promptFor } from '../prompts/versions.ts';

interface PreviewRequest {
  event: string;
  round?: string;
  mode?: ContextMode;
  template?: string;
  forecaster?: string;
}

interface Preview {
  text: string;
  tokens: number;
  sources: number;
  sourcesShown: number;
  shortened: boolean;
}

export function previewPrompt(ledger: Ledger, request: PreviewRequest): Disclosed<Preview> {
  const { db } = ledger;
  const event = eventNamed(db, request.event);
  const { mode = 'both', template = promptFor(db, activePrompt(db), event).template } = request;
  checkTemplate(template);
  const round = request.round === undefined ? roundsOf(db, event.seq).at(-1) : roundNamed(db, request.round);
  if (round?.event !== event.seq) throw new UserError(`"${event.title}" has no such round to ask about.`);
  const brief = readBrief(
    db,
    { round: round.seq, roundEntry: round.entry, context: round.context, mode },
    toInstant(ledger.now()),
  );
  const settings = request.forecaster === undefined ? undefined : getModel(ledger, request.forecaster).settings;
  const { text, tokens, shown } = fitPrompt(template, brief, settings);
  const problem = settings && misfit(settings, tokens, answerTokens(brief));
  if (problem) throw new UserError(problem);
  const sources = brief.sources?.length ?? 0;
  const result = {
    text,
    tokens,
    sources,
    sourcesShown: shown?.sources.length ?? sources,
    shortened: shown?.shortened ?? false,
  };
  return { result, events: brief.quotes ? [event.key] : [] };
}
