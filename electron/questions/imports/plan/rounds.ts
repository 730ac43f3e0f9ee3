import type { Source } from '../../../../shared/model/context.ts';
import type { Quote } from '../../../../shared/model/round.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { asksOf } from '../../../../shared/scoring/price.ts';
import { readEntry, readRound } from '../../../ledger/entries.ts';
import { canonicalJson } from '../../../ledger/hash.ts';
import { findRound, type RoundRow } from '../../../ledger/queries/rounds.ts';
import { unpackVector, valueAt } from '../../../ledger/vectors.ts';
import { isSameNumber, nameMarket, nameTime, QUOTE_FIELDS, type StagedRound } from '../staged.ts';
import { planForecasts } from './forecasts.ts';
import type { Plan } from './plan.ts';
import type { Joined } from './terms.ts';

function quoteOf({ quotes }: StagedRound, market: string, position: number): Quote | undefined {
  let quote: Quote | undefined;
  for (const field of QUOTE_FIELDS) {
    const value = quotes[field]?.[position];
    if (value !== undefined) (quote ??= { market })[field] = value;
  }
  return quote;
}

/** The quotes that the ledger lacks. Its own prices are not named in a clash, since the user may be forecasting blind. */
function newQuotes({ notes }: Plan, event: Joined, round: StagedRound, held: RoundRow | undefined): Quote[] {
  const heldAsks = held && { yes: unpackVector(held.yesAsks), no: unpackVector(held.noAsks) };
  return event.markets.flatMap(({ staged, id, slot }) => {
    const quote = quoteOf(round, id, staged.position);
    if (!quote || !heldAsks) return quote ?? [];
    const asks = asksOf(quote);
    const [yes, no] = [valueAt(heldAsks.yes, slot), valueAt(heldAsks.no, slot)];
    if (!asks) return [];
    if (yes === null || no === null) return quote;
    if (!isSameNumber(yes, asks.yes) || !isSameNumber(no, asks.no)) {
      notes.problems.add(
        `This workspace holds another price for ${nameMarket(event.staged.id, staged.label)} ${nameTime(round.takenAt)}.`,
        { row: round.row },
      );
    }
    return [];
  });
}

/** Markets that the file does not list as trading then. Asking about one that came later would hint at the future. */
function closedMarkets({ terms, markets }: Joined, { trading }: StagedRound): string[] | undefined {
  if (!trading) return undefined;
  const open = new Set(markets.filter(({ staged }) => trading.has(staged.position)).map(({ id }) => id));
  const closed = terms.markets.map(({ id }) => id).filter((id) => !open.has(id));
  return closed.length > 0 ? closed : undefined;
}

function planContexts(plan: Plan, round: StagedRound, held: RoundRow | undefined, entry: () => string): void {
  if (!round.contexts) return;
  const rows = held ? plan.db.all<{ seq: number }>('SELECT seq FROM contexts WHERE round = ?', held.seq) : [];
  const known = new Set(rows.map(({ seq }) => canonicalJson(readEntry(plan.db, seq, 'context').body.sources)));
  for (const staged of round.contexts) {
    const sources = staged.map(
      ({ summary, ...source }): Source => ({ ...source, text: summary && plan.addBlob(summary) }),
    );
    const json = canonicalJson(sources);
    plan.counts.sources += sources.length;
    if (!known.has(json)) plan.add('context', { round: entry(), sources });
    known.add(json);
  }
}

/** Plans a round with its contexts and forecasts. One that the ledger holds gets a further entry only if something needs it. */
export function planRound(plan: Plan, event: Joined, round: StagedRound): void {
  const held = event.held && findRound(plan.db, event.held.seq, round.takenAt);
  const quotes = newQuotes(plan, event, round, held);
  const add = (): string =>
    plan.add('round', {
      question: event.version,
      takenAt: toInstant(round.takenAt) ?? undefined,
      quotes,
      closed: closedMarkets(event, round),
    });
  const reuse = (latest: RoundRow): string => {
    const { id, body } = readRound(plan.db, latest.entry);
    // A forecast's probabilities line up with the markets of its round's version.
    return body.question === event.version ? id : add();
  };
  let id = !held || quotes.length > 0 ? add() : undefined;
  const entry = (): string => (id ??= held ? reuse(held) : add());
  plan.counts.rounds.total += 1;
  if (!held) plan.counts.rounds.added += 1;
  planContexts(plan, round, held, entry);
  planForecasts(plan, event, round, held, entry);
}
