import type {
  BundleContents,
  BundleVerification,
  CheckedCheckpoint,
  CheckedReceipt,
  ExportPreview,
} from '../../shared/contract/bundles.ts';
import { NOT_ADVICE } from '../../shared/contract/challenges.ts';
import { countOf, formatCount } from '../../shared/model/format.ts';
import {
  cautionsOn,
  changedOutcomesInWords,
  forecasterCounts,
  heldInWords,
  isWhole,
  leftOutInWords,
} from '../../shared/presentation/bundle-words.ts';
import { receiptInWords } from '../../shared/proofs/receipt.ts';
import { recordsInWords } from './challenges-output.ts';
import { paragraphs, section } from './output.ts';
import { leaderboardInWords } from './score.ts';

const MARKS = { passed: 'ok         ', unconfirmed: 'UNCONFIRMED', failed: 'FAILED     ', skipped: 'not run    ' };
const CORRECTIONS_SHOWN = 10;

function firstOf(lines: string[]): string[] {
  const more = lines.length - CORRECTIONS_SHOWN;
  return more > 0
    ? [...lines.slice(0, CORRECTIONS_SHOWN), `And ${formatCount(more)} more, which --json lists.`]
    : lines;
}

export function describeContents(contents: BundleContents, reasons?: ExportPreview['withheld']): string {
  const severalSigners = new Set(contents.forecasters.map(({ signer }) => signer)).size > 1;
  const forecasters = forecasterCounts(contents, contents.selected).map(
    ({ name, signer, inBundle, inLedger }) =>
      `${name}${severalSigners ? ` (${signer.slice(0, 8)})` : ''}: ${formatCount(inBundle)} of ${countOf(inLedger, 'forecast')}`,
  );
  return paragraphs(
    section(
      'It holds:',
      isWhole(contents) ? 'The whole ledger' : null,
      cautionsOn(contents),
      heldInWords(contents),
      forecasters,
    ),
    section('Left out:', leftOutInWords(contents, reasons)),
  );
}

export function timestampInWords({ timestamp }: Pick<CheckedCheckpoint, 'timestamp'>): string {
  if (!timestamp) return 'none';
  return timestamp.trusted ? `${timestamp.at}, by ${timestamp.authority}` : `not trusted here. ${timestamp.problem}`;
}

function describeCheckpoint({ from, signed, matches, forecasts, timestamp }: CheckedCheckpoint): string {
  const whose = `${from === 'reader' ? 'Yours' : 'In the bundle'}, of ${signed.signedAt}`;
  if (!matches) return `${whose}: does not match`;
  return `${whose}: matches, and covers ${countOf(forecasts, 'forecast')}. Timestamp: ${timestampInWords({ timestamp })}`;
}

function describeReceipt({ signed, inBundle }: CheckedReceipt): string {
  const rest = inBundle
    ? 'and in the bundle'
    : 'but the bundle leaves it out of its entries and scores, as it does what is sealed or unsettled';
  return `${receiptInWords(signed)} is in the ledger, ${rest}.`;
}

export function describeVerification(result: BundleVerification): string {
  const { ok, file, signed, scores, trackRecords: records } = result;
  const checks = result.checks
    .filter(({ part, state }) => !ok || part !== 'checkpoints' || state !== 'skipped')
    .map(({ state, words }) => `${MARKS[state]} ${words}`);
  if (!ok) {
    const problems = result.problems.map(({ message }) => message);
    return paragraphs(section(`${file} does not verify.`, problems), section('Checks:', checks));
  }
  const passedOn = result.otherSigners.map(
    ({ signer, entries }) => `${countOf(entries, 'entry', 'entries')} passed on from ${signer}`,
  );
  const verdict = `${file} verifies${result.confirmed ? '' : ', but not all of it is confirmed: see the checks'}.`;
  return paragraphs(
    section(verdict, `Signed by ${signed.signer} at ${signed.signedAt}`, passedOn),
    describeContents(result.contents),
    section('Outcomes:', changedOutcomesInWords(result.changedOutcomes)),
    section('Checks:', checks),
    section('Checkpoints:', result.checkpoints.map(describeCheckpoint)),
    section('Receipts:', result.receipts.map(describeReceipt)),
    section("Today's scoring corrects these:", firstOf(result.corrections)),
    scores && leaderboardInWords(scores),
    records.length > 0 && recordsInWords({ records, notice: NOT_ADVICE }),
    section('It does not prove:', result.notProven),
  );
}
