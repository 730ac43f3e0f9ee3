import type { SignedRoot } from '../model/checkpoint.ts';
import { UserError } from '../model/errors.ts';
import { countOf, formatCount } from '../model/format.ts';
import { formatUtc } from '../model/time.ts';
import { parseCheckpoints, rootText } from './checkpoint.ts';
import { type Finding, findingFrom, Mismatch } from './finding.ts';
import { type KeptReceipt, parseReceipts, RECEIPT_FAULTS, receiptInWords, receiptText } from './receipt.ts';
import { openTree, type ReadFile, type TiledTree } from './tiled-tree.ts';
import { PROOF_PATHS } from './tiles.ts';
import { idOf, isSignedBy, leafOf } from './web-crypto.ts';

/** A site's ledger, whose checkpoint has its signer's signature and the root of its tiles. */
export interface PublishedLedger {
  signed: SignedRoot;
  tree: TiledTree;
}

export async function openPublished(readFile: ReadFile): Promise<PublishedLedger> {
  const text = new TextDecoder().decode((await readFile(PROOF_PATHS.checkpoint)) ?? new Uint8Array());
  const [checkpoint] = text.startsWith('-----BEGIN') ? parseCheckpoints(text) : [];
  if (!checkpoint) throw new UserError(`The site has no checkpoint at ${PROOF_PATHS.checkpoint}.`);
  const { signed } = checkpoint;
  if (!(await isSignedBy(signed, rootText(signed))))
    throw new Mismatch('The site’s checkpoint was not signed by the key that it names.');
  return { signed, tree: await openTree(signed, readFile) };
}

export function checkpointInWords({ size, signedAt }: SignedRoot): string {
  return `${countOf(size, 'entry', 'entries')} as of ${formatUtc(signedAt)}`;
}

/** How a ledger fails to extend an earlier checkpoint. One that is `behind` may only be an older copy. */
export type Breach = 'otherKey' | 'rewritten' | 'shortened' | 'behind';

export async function breachOf({ signed, tree }: PublishedLedger, earlier: SignedRoot): Promise<Breach | null> {
  if (signed.signer !== earlier.signer) return 'otherKey';
  if (signed.size < earlier.size) return signed.signedAt > earlier.signedAt ? 'shortened' : 'behind';
  return (await tree.extends(earlier)) ? null : 'rewritten';
}

export function breachInWords(breach: Breach, earlier: SignedRoot, now: SignedRoot): Finding {
  const [then, today] = [checkpointInWords(earlier), checkpointInWords(now)];
  const words: Record<Breach, [label: string, reason: string]> = {
    otherKey: [
      'This ledger is signed by another key',
      `It was ${earlier.signer.slice(0, 16)}… and is now ${now.signer.slice(0, 16)}…, so nothing ties this ledger to the earlier one.`,
    ],
    rewritten: [
      'This ledger was rewritten',
      `The same key signed ${then}, and they are no longer how the ledger begins.`,
    ],
    shortened: ['This ledger was shortened', `The same key signed ${then}, and then only ${today}.`],
    behind: [
      'This ledger is shorter than it was',
      `It had ${then}, and the site now has ${today}. Either the site is an older copy, or entries were dropped.`,
    ],
  };
  const [label, reason] = words[breach];
  return { state: 'failed', label, reason };
}

async function checkCheckpoint(ledger: PublishedLedger, earlier: SignedRoot): Promise<Finding> {
  if (!(await isSignedBy(earlier, rootText(earlier))))
    throw new UserError('That checkpoint was not signed by the key that it names, or was altered since.');
  const breach = await breachOf(ledger, earlier);
  if (breach)
    return { ...breachInWords(breach, earlier, ledger.signed), ...(breach === 'behind' && { state: 'partly' }) };
  const added = formatCount(ledger.signed.size - earlier.size);
  const reason = `Its ${checkpointInWords(earlier)} are unchanged. Added since: ${added}.`;
  return { state: 'checked', label: 'This ledger extends that checkpoint', reason };
}

async function checkReceipt(
  { signed: head, tree }: PublishedLedger,
  { signed, recorded }: KeptReceipt,
): Promise<Finding> {
  const about = (rest: string): string => `${receiptInWords(signed)} ${rest}`;
  const dropped = (rest: string): Finding => ({ state: 'failed', label: 'The entry was dropped', reason: about(rest) });
  if (!(await isSignedBy(signed, receiptText(signed)))) throw new UserError(about(RECEIPT_FAULTS.forged));
  if (recorded && (await idOf(recorded)) !== signed.entry) throw new Mismatch(about(RECEIPT_FAULTS.otherBody));
  if (signed.signer !== head.signer) throw new Mismatch(about(RECEIPT_FAULTS.otherKey));
  if (signed.position > head.size) {
    if (head.signedAt > signed.recordedAt) return dropped('is past the end of a ledger that its signer signed later.');
    throw new UserError(
      about(`is newer than this site, which has ${checkpointInWords(head)}. Check again after it is next published.`),
    );
  }
  if ((await tree.leafAt(signed.position)) !== (await leafOf(signed.position, signed.recordedAt, signed.entry)))
    return dropped(RECEIPT_FAULTS.dropped);
  return { state: 'checked', label: 'The ledger holds it', reason: about('names an entry under today’s checkpoint.') };
}

/** A finding for each checkpoint, or else each receipt, in a text. It throws for one that holds neither. */
export function checkPasted(ledger: PublishedLedger, text: string): Promise<Finding[]> {
  const checks = /^\s*[[{]/.test(text)
    ? parseReceipts(text).map((receipt) => checkReceipt(ledger, receipt))
    : parseCheckpoints(text).map(({ signed }) => checkCheckpoint(ledger, signed));
  return Promise.all(checks.map((check) => check.catch(findingFrom)));
}
