import { required } from '../../../shared/model/errors.ts';
import { splitEventKey } from '../../../shared/model/event-key.ts';
import { DAY, toInstant, toMillis } from '../../../shared/model/time.ts';
import type { Exchange } from '../calls/call.ts';
import type { AskedMarket, Brief } from '../prompts/brief.ts';
import { marketLines, pricesText, sourcesText } from '../prompts/render.ts';
import { quoted } from '../replies/probabilities.ts';
import { type Answer, isBinaryReply, readReply } from '../replies/read.ts';
import { type Advance, afresh, type Dialogue, type Turn } from './state.ts';

/** The contract demands a close, so an event that has none scheduled gets this long after its round. */
const STAND_IN_SPAN = 30 * DAY;

function nextMarket({ markets }: Brief, { byMarket = [] }: Dialogue): AskedMarket {
  return required(markets[byMarket.length], 'market');
}

function bodyFor(brief: Brief, markets: AskedMarket[], now: number): Record<string, unknown> {
  const { terms, today } = brief;
  const { outsideId } = splitEventKey(terms.event);
  const [only] = markets.length === 1 ? markets : [];
  const about = { ...brief, markets };
  const paragraphs = (...texts: (string | null | undefined)[]): string => texts.filter(Boolean).join('\n\n');
  return {
    event_ticker: outsideId,
    market_ticker: only?.id ?? outsideId,
    title: only && terms.markets.length > 1 ? `${terms.title} (${only.name})` : terms.title,
    category: terms.category ?? 'Other',
    close_time: terms.scheduledClose ?? toInstant((toMillis(today) ?? now) + STAND_IN_SPAN),
    subtitle: only?.name ?? '',
    description: paragraphs(today && `Forecast as of ${today}.`, pricesText(about), sourcesText(about)),
    rules: paragraphs(terms.criteria, only ? only.criteria : marketLines(markets).join('\n')),
  };
}

export function predictTurn(brief: Brief, dialogue: Dialogue, now: number): Turn {
  const predict = dialogue.learnt.isBinary
    ? bodyFor(brief, [nextMarket(brief, dialogue)], now)
    : {
        ...bodyFor(brief, brief.markets, now),
        outcomes: brief.markets.map(({ name }) => name),
        resolved_outcome: null,
      };
  return { purpose: 'forecast', call: { predict } };
}

function joined(names: string[], byMarket: (Answer | null)[]): Answer {
  const rationales = byMarket.map((part, index) => part?.rationale && `${names[index]}: ${part.rationale}`);
  return {
    probabilities: byMarket.map((part) => part?.probabilities[0] ?? null),
    rationale: rationales.filter(Boolean).join('\n\n'),
    cites: [...new Set(byMarket.flatMap((part) => part?.cites ?? []))],
    assumptions: [],
  };
}

function afterMarket(brief: Brief, dialogue: Dialogue, text: string): Advance {
  const names = brief.markets.map(({ name }) => name);
  const { answer, problem } = readReply(text, [nextMarket(brief, dialogue).name]);
  const byMarket = [...(dialogue.byMarket ?? []), answer];
  const error = problem ?? undefined;
  if (byMarket.length < names.length) return { dialogue: { ...dialogue, byMarket }, error, outcome: { next: 'call' } };
  if (error && byMarket.every((part) => part === null)) {
    return { dialogue: afresh(dialogue), error, outcome: { next: 'fail', reason: error } };
  }
  const missing = names.filter((_, index) => byMarket[index] === null);
  const note = missing.length > 0 ? `The agent gave no usable answer for ${quoted(missing)}.` : null;
  return { dialogue, error, outcome: { next: 'answer', answer: joined(names, byMarket), shown: undefined, note } };
}

/** /predict has no way to ask for a repair, so its first reply stands. */
export function afterPredict(brief: Brief, dialogue: Dialogue, { text, failure }: Exchange): Advance {
  const { isBinary } = dialogue.learnt;
  const goBinary = { ...dialogue, learnt: { ...dialogue.learnt, isBinary: true } };
  if (failure) {
    const error = failure.message;
    // An agent with a strict schema refuses the field that it does not know.
    if (!isBinary && failure.kind === 'rejected' && !failure.mayBeBilled) {
      return { dialogue: goBinary, error, outcome: { next: 'call' } };
    }
    const wasWrongGuess = failure.kind === 'rejected' && !dialogue.byMarket;
    const kept = wasWrongGuess ? { ...dialogue, learnt: {} } : dialogue;
    return { dialogue: kept, error, outcome: { next: 'fail', reason: error, failure } };
  }
  if (isBinary) return afterMarket(brief, dialogue, text);
  if (brief.markets.length > 1 && isBinaryReply(text)) return { dialogue: goBinary, outcome: { next: 'call' } };
  const { answer, problem } = readReply(
    text,
    brief.markets.map(({ name }) => name),
  );
  if (!answer) return { dialogue: afresh(dialogue), error: problem, outcome: { next: 'fail', reason: problem } };
  return { dialogue, outcome: { next: 'answer', answer, shown: undefined, note: problem } };
}
