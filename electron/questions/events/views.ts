import type { SubmissionView } from '../../../shared/contract/challenges.ts';
import type {
  ContextView,
  EventDetail,
  EventHead,
  FailureView,
  ForecastView,
  RoundView,
  ShapedView,
} from '../../../shared/contract/events.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Market } from '../../../shared/model/question.ts';
import type { Quote } from '../../../shared/model/round.ts';
import { toInstant } from '../../../shared/model/time.ts';
import { asksOf, type Baseline, marketProbability } from '../../../shared/scoring/price.ts';
import { endingInWords } from '../../../shared/presentation/challenge-words.ts';
import { answer as anyAnswer, scoreAnswer } from '../../../shared/shapes/index.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { idAt, readEntry, readVersion } from '../../ledger/entries.ts';
import { type EventRow, readMarkets } from '../../ledger/queries/events.ts';
import type { FailureRow, ForecastRow } from '../../ledger/queries/forecasts.ts';
import { ownPersonTest } from '../../ledger/queries/names.ts';
import { ageOf, currentQuotes, moveAt } from '../../ledger/queries/quotes.ts';
import { getRound, type RoundRow, readQuotes, readSources } from '../../ledger/queries/rounds.ts';
import { labelOf, type VariantRow } from '../../ledger/queries/variants.ts';
import { isHiddenAt } from '../../ledger/seen.ts';
import type { Reader } from '../../ledger/sql.ts';
import { closeOf, statusOf } from '../../ledger/standing.ts';
import { unpackVector, valueAt } from '../../ledger/vectors.ts';
import { flagReader } from '../../scoring/table/flags.ts';
import { isShaped, ruleOfEvent, type Settlement } from '../../scoring/table/load.ts';

export function headOf(db: Reader, event: EventRow, now: number): EventHead {
  const status = statusOf(event, now);
  return {
    key: event.key,
    title: event.title,
    category: event.category,
    venue: event.collection,
    status,
    close: toInstant(closeOf(event)),
    hidden: isHiddenAt(db, event, now),
  };
}

export function viewShape(db: Reader, event: EventRow): ShapedView | null {
  if (!isShaped(event)) return null;
  const rule = ruleOfEvent(db, event);
  const ending = event.resolution === null ? null : readEntry(db, event.resolution, 'resolution').body;
  return { rule, result: ending && endingInWords(rule, ending), value: ending?.value ? Number(ending.value) : null };
}

type ShownMarket = Market & { slot: number; isDropped: boolean };

/** The current version's markets in its own order, then any that it has dropped. */
export function shownMarkets(db: Reader, event: EventRow): ShownMarket[] {
  const current = readVersion(db, event.version).body.markets;
  const positions = new Map(current.map(({ id }, position) => [id, position]));
  const positionOf = ({ id }: Market): number => positions.get(id) ?? current.length;
  return readMarkets(db, event.seq)
    .map((market, slot) => ({ ...market, slot, isDropped: !positions.has(market.id) }))
    .sort((a, b) => positionOf(a) - positionOf(b));
}

/** What every part of one event's detail is read with. */
interface Viewer {
  db: Reader;
  markets: ShownMarket[];
  variants: VariantRow[];
  baseline: Baseline;
  /** Those of a challenge. */
  submissions?: SubmissionView[];
  /** That of any other question with a shape. */
  settlement?: Settlement | null;
}

function textOf(db: Reader, hash: string | undefined): string | null {
  return hash === undefined ? null : readBlob(db, hash);
}

export function variantOf({ variants }: Viewer, seq: number): VariantRow {
  return required(
    variants.find((variant) => variant.seq === seq),
    'variant',
  );
}

function viewQuote(quote: Quote | undefined, baseline: Baseline): RoundView['quotes'][number] {
  const asks = quote && asksOf(quote);
  if (!quote || !asks) return null;
  // Asking n for NO is bidding 1 − n for YES.
  const bid = quote.yesBid ?? (quote.noAsk === undefined ? null : 1 - quote.noAsk);
  return {
    price: marketProbability(asks.yes, asks.no, baseline),
    bid,
    ask: quote.yesAsk ?? null,
    volume: quote.volume ?? null,
  };
}

export function viewRound({ db, markets, baseline }: Viewer, round: RoundRow, isHidden: boolean): RoundView {
  const quotes = isHidden ? new Map<string, Quote>() : readQuotes(db, round.seq);
  return {
    id: idAt(db, round.seq),
    takenAt: toInstant(round.takenAt),
    isReplayed: round.replayed !== null,
    context: round.context === null ? null : idAt(db, round.context),
    quotes: markets.map(({ id }) => viewQuote(quotes.get(id), baseline)),
  };
}

export function viewCurrent({ db, markets, baseline }: Viewer, event: EventRow, now: number): EventDetail['current'] {
  const quotes = currentQuotes(db, [event.seq], now).get(event.seq);
  if (!quotes) return null;
  const at = (slot: number): Quote | undefined => {
    const [yesAsk, noAsk] = [valueAt(quotes.yesAsks, slot), valueAt(quotes.noAsks, slot)];
    return yesAsk === null || noAsk === null ? undefined : { market: '', yesAsk, noAsk };
  };
  return {
    at: toInstant(now),
    age: ageOf(quotes),
    quotes: markets.map(({ slot }) => viewQuote(at(slot), baseline)),
    moves: markets.map(({ slot }) => moveAt(quotes, slot)),
  };
}

export function viewContext(db: Reader, seq: number): ContextView {
  const { id, body } = readEntry(db, seq, 'context');
  return { id, search: body.search ?? null, sources: readSources(db, body) };
}

function viewAuthor(
  viewer: Viewer,
  row: { round: number; variant: number },
): Pick<ForecastView, 'round' | 'forecaster' | 'label'> {
  const variant = variantOf(viewer, row.variant);
  return {
    round: idAt(viewer.db, row.round),
    forecaster: variant.displayName,
    label: labelOf(variant, viewer.variants),
  };
}

/** Outside a challenge, no answer takes the place of another. */
function viewAnswer(
  { settlement }: Viewer,
  { standing }: ForecastRow,
  given: unknown,
): Pick<SubmissionView, 'answer' | 'status' | 'score'> {
  const answer = anyAnswer.parse(given);
  if (standing === 'late') return { answer, status: 'late', score: null };
  return {
    answer,
    status: 'counts',
    score: settlement ? scoreAnswer(settlement.rule, answer, settlement.observed) : null,
  };
}

export function viewForecast(viewer: Viewer, row: ForecastRow): ForecastView {
  const { db, markets } = viewer;
  const { id, body } = readEntry(db, row.seq, 'forecast');
  const variant = variantOf(viewer, row.variant);
  const probabilities = unpackVector(row.probabilities);
  const submitted = viewer.submissions
    ? viewer.submissions.find((one) => one.id === id)
    : body.answer && viewAnswer(viewer, row, body.answer);
  return {
    id,
    ...viewAuthor(viewer, row),
    type: variant.type,
    ownName: ownPersonTest(db)(variant) ? variant.name : null,
    standing: row.standing,
    madeAt: toInstant(row.madeAt),
    mode: variant.mode,
    context: body.context ?? null,
    blind: body.blind ?? false,
    shortened: body.shown !== undefined,
    flags: flagReader(db)(row, variant, getRound(db, row.round).takenAt),
    probabilities: markets.map(({ slot }) => valueAt(probabilities, slot)),
    filledFrom: body.quantiles ? { quantiles: body.quantiles, step: body.step ?? null } : null,
    rationale: textOf(db, body.rationale),
    cites: body.cites ?? [],
    baseRate: body.baseRate ?? null,
    assumptions: body.assumptions ?? [],
    revisionReason: body.revises?.reason ?? null,
    attempts: body.attempts ?? [],
    members: body.members?.length ?? 0,
    sealed: body.sealed ?? null,
    selfReported: { sources: body.sources ?? [], costUsd: body.selfReportedCostUsd ?? null },
    // What it cites of its context is in `cites` already.
    submission: submitted
      ? { answer: submitted.answer, status: submitted.status, score: submitted.score, sources: body.sources ?? [] }
      : null,
  };
}

export function viewFailure(viewer: Viewer, row: FailureRow): FailureView {
  return {
    attempt: idAt(viewer.db, row.seq),
    ...viewAuthor(viewer, row),
    madeAt: toInstant(row.madeAt),
    error: required(readEntry(viewer.db, row.seq, 'attempt').body.error, 'error'),
  };
}
