import type { AnswerNotes } from '../../../shared/contract/challenges.ts';
import type { OwnForecast, SavedForecast } from '../../../shared/contract/events.ts';
import type { Stamp } from '../../../shared/model/common.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { isOwnQuestion } from '../../../shared/model/event-key.ts';
import type { EventTerms, Market } from '../../../shared/model/question.ts';
import type { Round } from '../../../shared/model/round.ts';
import { ruleChanged } from '../../../shared/model/rule-change.ts';
import { ruleGap } from '../../../shared/model/rule-gap.ts';
import { toInstant, toMillis } from '../../../shared/model/time.ts';
import { citedIn } from '../../../shared/presentation/citations.ts';
import type { Rule } from '../../../shared/shapes/index.ts';
import { fillLadder } from '../../../shared/shapes/ladder.ts';
import { ruleOf, stateAnswer } from '../../../shared/shapes/markets.ts';
import { idAt, readEntry, readRound, readVersion } from '../../ledger/entries.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import { eventNamed, type EventRow, getEvent, slotsById } from '../../ledger/queries/events.ts';
import { latestQuotes } from '../../ledger/queries/quotes.ts';
import { latestRound, type RoundRow } from '../../ledger/queries/rounds.ts';
import { isOpenAt } from '../../ledger/standing.ts';
import { packVector, valueAt } from '../../ledger/vectors.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { type Entrant, type Receipt, recordAnswer, type Stated } from '../answers/record.ts';
import { ladderOf, noLadderIn } from '../ladders/event.ts';
import { freshenRound } from '../venues/freshen.ts';

interface MarketForecast
  extends AnswerNotes,
    Pick<OwnForecast, 'event' | 'probabilities' | 'answer' | 'quantiles' | 'step' | 'context'> {
  /** The version of the event that was read, if that is known. */
  version?: string;
}

/** What a sync has seen since the round, if that differs. Whoever knows those prices must not be scored against older ones. */
function laterPrices(
  tx: Transaction,
  event: EventRow,
  round: RoundRow,
  { closed, expectedEnd }: Round,
): Partial<Round> | null {
  const known = latestQuotes(tx, [event.seq]).get(event.seq);
  if (!known?.takenAt || known.takenAt <= (round.takenAt ?? Infinity) || !isOpenAt(event, known.takenAt)) return null;
  if (packVector(known.yesAsks).equals(round.yesAsks) && packVector(known.noAsks).equals(round.noAsks)) return null;
  const quotes = [...slotsById(tx, event.seq)].flatMap(([market, slot]) => {
    const [yesAsk, noAsk] = [valueAt(known.yesAsks, slot), valueAt(known.noAsks, slot)];
    return yesAsk === null || noAsk === null ? [] : { market, yesAsk, noAsk };
  });
  return {
    takenAt: toInstant(known.takenAt),
    quotes,
    closed: closed?.filter((id) => !quotes.some(({ market }) => market === id)),
    expectedEnd,
  };
}

/** The latest round, or one of later prices. If it predates the current version, one with no quotes, as no price is made up. */
function roundFor(tx: Transaction, event: EventRow, written: Stamp): { round: string; context: string | undefined } {
  const question = idAt(tx, event.version);
  const latest = latestRound(tx, event);
  if (latest?.replayed) {
    const cure = isOpenAt(event, toMillis(written.at)) ? ' Track it to forecast it live.' : '';
    throw new UserError(`"${event.title}" was replayed from its past, which is for backtests of models.${cure}`);
  }
  const entry = latest && readRound(tx, latest.entry);
  const isCurrent = latest && entry?.body.question === question;
  const later = isCurrent ? laterPrices(tx, event, latest, entry.body) : null;
  if (isCurrent && !later) {
    return { round: entry.id, context: latest.context === null ? undefined : idAt(tx, latest.context) };
  }
  const round = tx.append('round', { question, takenAt: written.at, quotes: [], ...later, written }).id;
  if (!latest?.context) return { round, context: undefined };
  const { sources } = readEntry(tx, latest.context, 'context').body;
  return { round, context: tx.append('context', { round, sources, written }).id };
}

/** By its id, or else by a label that no other market has. */
function marketNamed(markets: Market[], name: string): Market {
  const byId = markets.find(({ id }) => id === name);
  const [found, other] = byId ? [byId] : markets.filter(({ label }) => label === name);
  if (!found) throw new UserError(`This event has no market "${name}".`);
  if (other) throw new UserError(`Several markets have the label "${name}". Name it by its id.`);
  return found;
}

function probabilitiesOf({ markets }: EventTerms, { probabilities = [], answer }: MarketForecast): (number | null)[] {
  if (answer) throw new UserError('Yes/no markets are answered with a probability for each.');
  if (probabilities.length === 0) throw new UserError('Give at least one probability.');
  const given = new Map(probabilities.map((one) => [marketNamed(markets, one.market), one.probability]));
  if (given.size < probabilities.length) throw new UserError('A market was given two probabilities.');
  return markets.map((market) => given.get(market) ?? null);
}

type Said = Omit<Stated, 'round'>;

function saidOf(tx: Transaction, event: EventRow, terms: EventTerms, rule: Rule | null, sent: MarketForecast): Said {
  const { probabilities, answer, quantiles, step } = sent;
  if (quantiles && (probabilities ?? answer))
    throw new UserError('Quantiles are a whole forecast, so give nothing beside them.');
  if (step !== undefined && (rule ?? !quantiles))
    throw new UserError('A step goes with the quantiles that fill a ladder.');
  if (rule && probabilities) throw new UserError(`"${event.title}" is not answered with probabilities.`);
  if (rule) return stateAnswer(rule, quantiles ? { quantiles } : answer);
  if (!quantiles) return { probabilities: probabilitiesOf(terms, sent) };
  const ladder = ladderOf(tx, event, terms);
  if (!ladder) throw new UserError(noLadderIn(event.title));
  const filled = fillLadder(ladder, quantiles, step).probabilities;
  return { probabilities: terms.markets.map(({ id }) => filled.get(id) ?? null), quantiles, step };
}

function state(tx: Transaction, event: EventRow, sent: MarketForecast, written: Stamp): Stated {
  if (event.sealed) throw new UserError(`"${event.title}" is a challenge. Answer it as one.`);
  if (isOwnQuestion(event.key) && event.settledAt !== null)
    throw new UserError(`"${event.title}" is resolved, so it takes no more forecasts.`);
  const terms = readVersion(tx, event.version).body;
  if (sent.version !== undefined && ruleChanged(readVersion(tx, sent.version).body, terms)) {
    throw new UserError('The rule changed while you were writing. Read the difference, then save again.');
  }
  const rule = ruleOf(terms);
  const said = saidOf(tx, event, terms, rule, sent);
  const answered = terms.markets.filter((_, at) => said.probabilities[at] !== null);
  const gap = !rule && isOpenAt(event, toMillis(written.at)) && ruleGap(terms, answered);
  if (gap)
    throw new UserError(`"${event.title}" has no ${gap}, so a claim on it could not be settled. State its rule.`);
  return { ...roundFor(tx, event, written), ...said };
}

/** The sources as the person saw them numbered, which the round may have changed since. */
function contextOf(tx: Transaction, event: EventRow, id: string): string {
  const sql = `SELECT 1 FROM entries JOIN contexts USING (seq) JOIN rounds ON rounds.seq = round WHERE id = ? AND event = ?`;
  if (!tx.get(sql, id, event.seq))
    throw new UserError(`The sources that the note cites are not those of "${event.title}".`);
  return id;
}

/** A person writes beside the round's sources, and cites them by number. What an agent read is self-reported. */
export function recordForecast(tx: Transaction, who: Entrant, sent: MarketForecast, written: Stamp): Receipt {
  const event = getEvent(tx, sent.event);
  const withSources = (): Stated => {
    const { context: latest, ...stated } = state(tx, event, sent, written);
    const cited = citedIn(sent.rationale ?? '');
    const context = sent.context !== undefined && cited.length > 0 ? contextOf(tx, event, sent.context) : latest;
    if (context === undefined || typeof who === 'string' || who.type !== 'person') return stated;
    const { sources } = readEntry(tx, context, 'context').body;
    const cites = cited.filter((number) => number <= sources.length);
    return { ...stated, context, cites: cites.length > 0 ? cites : undefined };
  };
  return recordAnswer(tx, { event, who, sent, written, state: withSources });
}

/** Stamped on arrival, then set beside fresh quotes where the event is at a venue. */
export async function saveOwnForecast(
  deps: Dependencies,
  { name, nonce, ...sent }: OwnForecast,
  signal?: AbortSignal,
): Promise<SavedForecast> {
  const written = { ...deps.ledger.stamp(), nonce };
  const { key: event } = eventNamed(deps.ledger.db, sent.event);
  const { warning } = await freshenRound(deps, event, signal);
  const { id, standing, body } = await deps.ledger.write((tx) => {
    signal?.throwIfAborted();
    return recordForecast(tx, { name, type: 'person' }, { ...sent, event, reason: sent.reason || undefined }, written);
  });
  return { id, standing, blind: body.blind ?? false, warning };
}
