import type { Finding } from '../../shared/proofs/finding.ts';

const MARKS: Record<Finding['state'], string> = { checked: '✓ ', partly: '', unchecked: '', failed: '✗ ' };

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Writes a finding into the status and the reason that are within an element. */
export function show(within: Element, { state, label, reason }: Finding): void {
  for (const status of within.querySelectorAll('[data-status]')) {
    status.setAttribute('data-status', state);
    status.textContent = MARKS[state] + label;
  }
  for (const place of within.querySelectorAll('[data-reason]')) place.textContent = reason;
  // A reader must not have to open a failure to learn what it is.
  if (state === 'failed') within.querySelector('details.proof')?.setAttribute('open', '');
}

export function cardOf(finding: Finding, ...more: Node[]): HTMLElement {
  const status = element('p', {}, element('b', { 'data-status': '' }));
  const card = element('div', { class: 'card' }, status, element('p', { 'data-reason': '' }), ...more);
  show(card, finding);
  return card;
}
