import { checkPasted, type PublishedLedger } from '../../shared/proofs/check-ledger.ts';
import { checkpointText } from '../../shared/proofs/checkpoint.ts';
import { findingFrom } from '../../shared/proofs/finding.ts';
import { cardOf, element } from './elements.ts';
import type { Conflict, Visit } from './memory.ts';

function evidenceOf({ earlier, later }: Conflict): Node[] {
  return [
    element('p', {}, 'Copy both checkpoints, the one that this browser had kept and the one that the site gave later.'),
    element('pre', {}, `${checkpointText({ signed: earlier })}\n${checkpointText({ signed: later })}`),
  ];
}

/** Today's conflict, and then any from earlier visits. */
export function showEvidence({ memory, conflict: today }: Visit, onAccept: (conflict: Conflict) => void): void {
  const button = element('button', { type: 'button' }, 'Follow the new ledger, and keep this evidence');
  if (today) button.addEventListener('click', () => onAccept(today));
  const past = memory.conflicts
    .filter(({ later }) => later.signature !== today?.later.signature)
    .map((conflict) => cardOf(conflict.finding, ...evidenceOf(conflict)));
  const parts = [
    ...(today ? [...evidenceOf(today), element('p', {}, button)] : []),
    ...(past.length > 0 ? [element('h2', {}, 'Found on earlier visits'), ...past] : []),
  ];
  document.querySelector('#evidence')?.replaceChildren(...parts);
}

/** What is pasted never leaves the page. The ledger is read again, as the page may have been open for long. */
export function offerPasting(open: () => Promise<PublishedLedger>): void {
  const form = document.querySelector('#paste');
  const [box, results] = [form?.querySelector('textarea'), form?.querySelector('[role="status"]')];
  if (!form || !box || !results) return;
  form.removeAttribute('hidden');
  box.addEventListener('input', () => results.replaceChildren());
  const check = async (text: string): Promise<void> => {
    const findings = await open()
      .then((ledger) => checkPasted(ledger, text))
      .catch((error: unknown) => [findingFrom(error)]);
    if (box.value === text) results.replaceChildren(...findings.map((finding) => cardOf(finding)));
  };
  form.querySelector('button')?.addEventListener('click', () => void check(box.value));
}
