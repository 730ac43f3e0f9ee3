import { formatUtc } from '../../shared/model/time.ts';
import { checkCommitment, checkForecast, openPage, type Shown } from '../../shared/proofs/check-forecast.ts';
import type { PublishedLedger } from '../../shared/proofs/check-ledger.ts';
import { type Finding, findingFrom } from '../../shared/proofs/finding.ts';
import type { PageProofs } from '../../shared/proofs/shown.ts';
import { show } from './elements.ts';
import type { Visit } from './memory.ts';

export const CARDS = '[data-forecast], [data-commitment]';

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

function readCard(card: Element, title: string): Shown {
  const field = (name: string): string => textIn(card, `[data-shows="${name}"]`);
  return {
    title,
    name: field('name'),
    time: field('time'),
    place: field('place'),
    leaf: field('leaf'),
    rows: Array.from(card.querySelectorAll(':scope > dl > *'), (row) => [textIn(row, 'dt'), textIn(row, 'dd')]),
    rationale: card.querySelector('[data-shows="rationale"]') && field('rationale'),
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

/** Checks every forecast and commitment on the page. Returns how many failed. */
export async function checkCards(ledger: PublishedLedger, visit: Visit): Promise<number> {
  const proofs = JSON.parse(
    document.querySelector('#proofs')?.textContent ?? '{"entries":[],"forecasts":{}}',
  ) as PageProofs;
  const [page, title] = [await openPage(proofs), textIn(document, 'h1')];
  const checks = Array.from(document.querySelectorAll<HTMLElement>(CARDS), async (card) => {
    const { forecast, commitment } = card.dataset;
    const shown = readCard(card, title);
    const proof = proofs.forecasts[Number(forecast)];
    const seq = proof?.seq ?? Number(commitment);
    const check =
      forecast === undefined ? checkCommitment(ledger, seq, shown.leaf) : checkForecast(ledger, page, shown, proof);
    const finding = await check.then((found) => inLightOf(visit, seq, found), findingFrom);
    show(card, finding);
    return finding;
  });
  return (await Promise.all(checks)).filter(({ state }) => state === 'failed').length;
}
