import { formatUtc } from '../../shared/model/time.ts';
import { checkCommitment, checkForecast, openPage, type Shown } from '../../shared/proofs/check-forecast.ts';
import type { PublishedLedger } from '../../shared/proofs/check-ledger.ts';
import { checkSummary, type Summary } from '../../shared/proofs/check-summary.ts';
import { type Finding, findingFrom } from '../../shared/proofs/finding.ts';
import type { PageProofs } from '../../shared/proofs/shown.ts';
import { show } from './elements.ts';
import type { Visit } from './memory.ts';

export const CARDS = '[data-forecast], [data-commitment], [data-summary]';

/** The text that `prose` was given. */
function sourceOf(node: Node): string {
  if (node.nodeName === 'BR') return '\n';
  const text = node instanceof Text ? node.data : Array.from(node.childNodes, sourceOf).join('');
  return node.nodeName === 'B' ? `**${text}**` : text;
}

/** Of every element that matches, so that a second one cannot hide behind the first. */
function textIn(within: ParentNode, selector: string): string {
  return Array.from(within.querySelectorAll(selector), sourceOf).join('\n');
}

function readCard(card: Element): Shown {
  const field = (name: string): string => textIn(card, `[data-shows="${name}"]`);
  return {
    name: field('name'),
    time: field('time'),
    place: field('place'),
    leaf: field('leaf'),
    rows: Array.from(card.querySelectorAll(':scope > dl > *'), (row) => [textIn(row, 'dt'), textIn(row, 'dd')]),
    rationale: card.querySelector('[data-shows="rationale"]') && field('rationale'),
  };
}

function readSummary(card: Element): Summary {
  const [head, ...lines] = card.querySelectorAll('tr');
  const markOf = (cell: Element | undefined, name: string): string | null =>
    cell?.querySelector(`[${name}]`)?.getAttribute(name) ?? null;
  return {
    columns: Array.from(head?.cells ?? [], (cell) => ({
      market: markOf(cell, 'data-market'),
      label: sourceOf(cell),
    })).slice(1),
    lines: lines.map(({ cells }) => {
      const [name = '', ...values] = Array.from(cells, sourceOf);
      return { forecast: markOf(cells[0], 'data-repeats'), name, values };
    }),
  };
}

/** A match is worth less in a ledger that has changed its past, and more if this browser saw it long ago. */
function inLightOf({ conflict, memory }: Visit, seq: number, finding: Finding): Finding {
  if (conflict) {
    const label = 'In a ledger that does not extend the one that you saw before';
    return { state: 'partly', label, reason: `${finding.reason} ${conflict.finding.label}.` };
  }
  const [, at] = memory.visits.find(([size]) => size >= seq) ?? [];
  if (at === undefined) return finding;
  return { ...finding, reason: `${finding.reason} This browser first saw that commitment signed on ${formatUtc(at)}.` };
}

/** Checks every forecast, commitment and summary on the page. Returns whether any failed. */
export async function checkCards(ledger: PublishedLedger, visit: Visit): Promise<boolean> {
  const proofs = JSON.parse(
    document.querySelector('#proofs')?.textContent ?? '{"entries":[],"forecasts":{}}',
  ) as PageProofs;
  const page = await openPage(proofs, textIn(document, 'h1'));
  function checkOne(card: HTMLElement): [seq: number, check: Promise<Finding>] {
    const { forecast, commitment, summary } = card.dataset;
    if (summary !== undefined) return [Number.NaN, checkSummary(ledger, page, readSummary(card), proofs.forecasts)];
    const [shown, proof] = [readCard(card), proofs.forecasts[Number(forecast)]];
    if (forecast !== undefined) return [Number(proof?.seq), checkForecast(ledger, page, shown, proof)];
    return [Number(commitment), checkCommitment(ledger, Number(commitment), shown.leaf)];
  }
  const checks = Array.from(document.querySelectorAll<HTMLElement>(CARDS), async (card) => {
    const [seq, check] = checkOne(card);
    const finding = await check.then((found) => inLightOf(visit, seq, found), findingFrom);
    show(card, finding);
    return finding;
  });
  return (await Promise.all(checks)).some(({ state }) => state === 'failed');
}
