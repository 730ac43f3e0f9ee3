import type { ContextMode } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { eventNamed } from '../../ledger/queries/events.ts';
import { roundsOf } from '../../ledger/queries/rounds.ts';
import type { Disclosed } from '../../platform/routes.ts';
import { getModel } from '../forecasters/configured.ts';
import { roundNamed } from '../jobs/rounds.ts';
import { readBrief, showsPrices } from './brief.ts';
import { fitPrompt } from './fit.ts';
import { checkTemplate } from './render.ts';
import { activePrompt } from './versions.ts';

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
  const { mode = 'both', template = activePrompt(db).template } = request;
  checkTemplate(template);
  const event = eventNamed(db, request.event);
  const round = request.round === undefined ? roundsOf(db, event.seq).at(-1) : roundNamed(db, request.round);
  if (round?.event !== event.seq) throw new UserError(`"${event.title}" has no such round to ask about.`);
  const brief = readBrief(db, { round: round.seq, roundEntry: round.entry, context: round.context, mode });
  const settings = request.forecaster === undefined ? undefined : getModel(ledger, request.forecaster).settings;
  const { text, tokens, shown } = fitPrompt(template, brief, settings);
  const sources = brief.sources?.length ?? 0;
  const result = {
    text,
    tokens,
    sources,
    sourcesShown: shown?.sources.length ?? sources,
    shortened: shown?.shortened ?? false,
  };
  return { result, events: showsPrices(mode) ? [event.key] : [] };
}
