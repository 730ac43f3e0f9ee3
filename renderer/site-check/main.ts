import { UserError } from '../../shared/model/errors.ts';
import { openPublished, type PublishedLedger } from '../../shared/proofs/check-ledger.ts';
import { checkpointText } from '../../shared/proofs/checkpoint.ts';
import { type Finding, findingFrom, Mismatch } from '../../shared/proofs/finding.ts';
import { PROOF_PATHS } from '../../shared/proofs/tiles.ts';
import type { Bytes } from '../../shared/proofs/web-crypto.ts';
import { offerPasting, showEvidence } from './check-page.ts';
import { element, show } from './elements.ts';
import { CARDS, checkCards } from './forecasts.ts';
import { accept, visit, type Visit } from './memory.ts';

// The one script of a published site. It reads only that site's files, and sends nothing.

const site = new URL('..', (document.currentScript as HTMLScriptElement).src);
const status = document.querySelector('#ledger');

async function readFile(path: string): Promise<Bytes | null> {
  const response = await fetch(new URL(path, site), { cache: 'no-cache' });
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : null;
}

async function open(): Promise<PublishedLedger> {
  if (site.protocol === 'file:')
    throw new UserError('A page that is opened as a file cannot read the ledger. Serve its folder.');
  if (!isSecureContext) throw new UserError('Browsers check signatures only over HTTPS, or on localhost.');
  return openPublished(readFile);
}

function showEverywhere(finding: Finding): void {
  for (const place of document.querySelectorAll(`${CARDS}, #ledger`)) show(place, finding);
}

/** The check page has its own place for it. */
function alarm(label: string, reason: string): void {
  if (status) return;
  const link = element('a', { href: new URL(PROOF_PATHS.page, site).href }, 'Check this record');
  document.body.prepend(
    element('p', { class: 'alarm', role: 'alert' }, element('b', {}, `${label}. `), `${reason} `, link),
  );
}

/** A browser that keeps nothing can still check today's ledger. Any other failure to compare leaves all unchecked. */
function withoutMemory(error: unknown): Visit {
  if (!(error instanceof DOMException)) throw error;
  const reason =
    'This browser keeps nothing for the site, so earlier visits are not compared. Keep a checkpoint yourself.';
  return {
    finding: { state: 'partly', label: 'The checkpoint is signed', reason },
    memory: { visits: [], conflicts: [] },
  };
}

async function checkAll(): Promise<void> {
  const ledger = await open();
  const found = await visit(site, ledger).catch(withoutMemory);
  if (found.conflict) alarm(found.finding.label, found.finding.reason);
  if (status) {
    show(status, found.finding);
    // A reader who copies it must get the one that was checked.
    document.querySelector('#checkpoint')?.replaceChildren(checkpointText(ledger));
    showEvidence(found, (conflict) => {
      accept(site, conflict);
      start();
    });
  }
  if (await checkCards(ledger, found))
    alarm('This page does not match the signed ledger', 'What failed is marked below.');
}

function start(): void {
  showEverywhere({ state: 'unchecked', label: 'Checking…', reason: '' });
  checkAll().catch((error: unknown) => {
    showEverywhere(findingFrom(error));
    if (error instanceof Mismatch) alarm('This site does not match its checkpoint', error.message);
  });
}

offerPasting(open);
start();
