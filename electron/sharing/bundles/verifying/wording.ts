import type { BundlePart, BundleVerification } from '../../../../shared/contract/bundles.ts';
import { countOf, formatCount } from '../../../../shared/model/format.ts';
import { isEvidence } from '../../../../shared/presentation/bundle-words.ts';

type Facts = Pick<BundleVerification, 'contents' | 'checkpoints'>;

export const CHECK_WORDS: Record<BundlePart, string> = {
  signature: 'It is signed by the key that it names',
  files: 'Every file is as it was signed',
  entries: 'Every entry matches its hash and the signed root',
  texts: 'Every text matches its hash, or is declared withheld',
  checkpoints: 'Every checkpoint matches, and no timestamp is false',
  scores: 'The stated scores follow from the entries',
  tables: 'The tables state those scores and forecasts',
  report: 'The report shows those scores and forecasts',
};

export const OTHER_VERDICT_WORDS =
  "The stated scores follow from the entries by the bundle's own scoring, but today's gives another verdict. Rely on the ones worked out here.";

function aboutTimes({ contents, checkpoints }: Facts): string {
  const evidence = checkpoints.filter(isEvidence);
  if (evidence.length === 0) {
    return "That any forecast was made when it says. With no checkpoint of yours and no trusted timestamp, every time is the signer's own clock, and the signer could have rebuilt the ledger after the outcomes.";
  }
  const bySigner = Map.groupBy(evidence, ({ signed }) => signed.signer).values();
  const covered = bySigner.reduce(
    (total, own) => total + own.reduce((most, one) => Math.max(most, one.forecasts), 0),
    0,
  );
  const all = contents.forecasters.reduce((total, { inBundle }) => total + inBundle, 0);
  return `Exactly when a forecast was made. Checkpoints show that ${formatCount(covered)} of ${countOf(all, 'forecast')} existed by the time you received one or it was timestamped, which counts only if that was before the outcome. All other times are the signer's own clock.`;
}

/** What a bundle that verifies still does not prove. Each reads on from "It does not prove". */
export function notProven(facts: Facts): string[] {
  const { complete, entries, ledgerEntries, withheldTexts } = facts.contents;
  return [
    aboutTimes(facts),
    !complete &&
      `That these scores are the whole record. The sender selected ${formatCount(entries)} of ${countOf(ledgerEntries, 'entry', 'entries')}, and the count of forecasts left out is their word.`,
    withheldTexts > 0 && `What ${countOf(withheldTexts, 'withheld text')} said.`,
    'Who holds the key. Compare it with one that you got from the sender in another way.',
    'That the signer kept no other ledger, with other forecasts.',
    'That prices and outcomes are what the venues published, or that a forecast came from the model it names.',
  ].filter((sentence) => sentence !== false);
}
