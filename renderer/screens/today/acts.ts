import type { QueueItem } from '../../../shared/contract/today.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { formatPercent } from '../../../shared/model/format.ts';
import { readTypedPercent, spellPercent } from '../../../shared/presentation/typed-numbers.ts';
import { client } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';
import { refuseDoubt, type Typed } from '../challenges/ShapeFields.tsx';
import { timeZone } from '../questions/parts.tsx';

/** What takes events off the queue. */
export interface Act {
  items: QueueItem[];
  /** Gives what was done, in words. */
  send(): Promise<string>;
  undo?: () => Promise<unknown>;
}

/** Rivals that add up to within this of 100% are rounded, and not wrong. */
const SUM_WITHIN = 0.02;

export function dismissalOf({ forecastAt, status, reasons }: QueueItem): { label: string; done: string } {
  if (reasons[0]?.kind === 'due') return { label: 'Later', done: 'Put off' };
  return forecastAt && status === 'open'
    ? { label: 'Reaffirm', done: 'Reaffirmed' }
    : { label: 'Dismiss', done: 'Dismissed' };
}

export function dismissing(name: string, items: QueueItem[], done: string): Act {
  const input = { name, events: items.map(({ key, state }) => ({ event: key, state })) };
  return { items, send: () => client.today.dismiss(input).then(() => done), undo: () => client.today.restore(input) };
}

export function keeping(name: string, item: QueueItem): Act {
  return dismissing(name, [item], `${dismissalOf(item).done}: ${item.title}`);
}

type Stated = { market: string; probability: number }[];

/** Changing one rival and leaving the others is a slip that one key would save for good. */
function requireSum({ structure, markets }: QueueItem, stated: Stated): void {
  if (structure !== 'exclusive' || stated.length < 2) return;
  const total = stated.reduce((sum, { probability }) => sum + probability, 0);
  const wasWhole = Math.abs(markets.reduce((sum, { yours }) => sum + (yours ?? 0), 0) - 1) <= SUM_WITHIN;
  if (total <= 1 + SUM_WITHIN && (!wasWhole || total >= 1 - SUM_WITHIN)) return;
  throw new UserError(
    `At most one can win, and these add up to ${spellPercent(total)}%. Mend them, or use the full form.`,
  );
}

/** A market that is left blank keeps its probability. */
function statedFor(item: QueueItem, typed: Typed): Stated {
  const texts = item.markets.map(({ id }) => typed.get(id) ?? '');
  const stated = item.markets.flatMap(({ id, yours }, at) => {
    const probability = readTypedPercent(texts[at] ?? '') ?? yours;
    if (Number.isNaN(probability)) throw new UserError(`"${texts[at]}" is no percentage from 0 to 100.`);
    return probability === null ? [] : { market: id, probability };
  });
  if (stated.length === 0) throw new UserError('Type a probability.');
  refuseDoubt(texts);
  return stated;
}

/** Throws a `UserError` if what is typed cannot be saved. The same numbers with no reason only reaffirm. */
export function updating(name: string, item: QueueItem, typed: Typed, why: string): Act {
  const { key: event, version, markets, forecastAt, title } = item;
  const probabilities = statedFor(item, typed);
  const isSame = probabilities.every((one) => markets.find(({ id }) => id === one.market)?.yours === one.probability);
  if (isSame && !why.trim()) return keeping(name, item);
  requireSum(item, probabilities);
  const nonce = crypto.randomUUID().replaceAll('-', '');
  const notes = { [forecastAt ? 'reason' : 'rationale']: why.trim() || undefined };
  // With a signal of its own, a dialog that is cancelled meanwhile does not stop it.
  const options = { signal: new AbortController().signal };
  async function send(): Promise<string> {
    const saved = await client.events.forecast({ event, version, name, nonce, probabilities, ...notes }, options);
    if (saved.warning) toast(saved.warning, 'bad');
    if (saved.standing === 'late') toast(`Saved as late, and never scored: ${title}`, 'bad');
    else await client.today.dismiss({ name, events: [{ event }] }, options);
    return `Saved ${probabilities.map(({ probability }) => formatPercent(probability)).join(', ')}: ${title}`;
  }
  return { items: [item], send };
}

export function resolving(name: string, item: QueueItem, outcome: string): Act {
  if (!outcome.trim()) throw new UserError('Say how it came out.');
  async function send(): Promise<string> {
    const question = await client.questions.resolve({ event: item.key, outcome, timeZone: timeZone() });
    await client.today.dismiss({ name, events: [{ event: item.key }] });
    return `Resolved as ${question.outcome}: ${item.title}`;
  }
  return { items: [item], send };
}
