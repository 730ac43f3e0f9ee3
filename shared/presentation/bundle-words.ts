import type {
  BundleContents,
  CheckedCheckpoint,
  ExportPreview,
  ForecasterCount,
  SelectedRow,
  StatedContents,
  Withholding,
} from '../contract/bundles.ts';
import type { ScoreFilter } from '../contract/scores.ts';
import type { ChangedOutcomes } from '../contract/verdicts.ts';
import { countOf, formatCount } from '../model/format.ts';

export const WITHHOLDING_WORDS: Record<Withholding, string> = {
  sources: 'Article text',
  replies: 'Raw requests and replies',
  notes: 'People’s notes and imported rationales',
  addresses: 'Addresses of servers, commands and paths',
};

/** A list of events may run to hundreds, and would bury the warning that it stands in. */
export const NAMED_IN_A_WARNING = 3;

/** Empty for a filter that lets everything through. */
export function filterInWords(filter: ScoreFilter, most: number = Infinity): string {
  const listed = (all: string[]): string =>
    all.slice(0, most).join(', ') + (all.length > most ? ` and ${formatCount(all.length - most)} more` : '');
  return Object.entries(filter)
    .flatMap(([name, only]) => (only?.length ? `${name}: ${listed([only].flat())}` : []))
    .join('; ');
}

export function withholdingInWords({ withhold }: StatedContents): string {
  return withhold.map((kind) => WITHHOLDING_WORDS[kind].toLowerCase()).join('; ');
}

const SELECTED_NAMED = 10;

export const WITH_LEAKS =
  'Forecasts that may have known the outcome are judged and ranked here, so a good verdict may be no skill at all.';

/** Null if no row is selected. */
export function selectedInWords(selected: SelectedRow[]): string | null {
  if (selected.length === 0) return null;
  const named = selected.slice(0, SELECTED_NAMED).map(({ label, provenance, shape, held, leftOut }) => {
    const whole = leftOut === null ? 'an unknown number of' : formatCount(held + leftOut);
    return `${label} has ${formatCount(held)} of ${whole} ${provenance}${shape === 'markets' ? '' : ` ${shape}`} forecasts`;
  });
  const more = selected.length > SELECTED_NAMED ? `; and ${formatCount(selected.length - SELECTED_NAMED)} more` : '';
  return `No verdict or rank for ${countOf(selected.length, 'row')} with resolved forecasts left out: ${named.join('; ')}${more}.`;
}

export function isWhole({ complete, selected }: BundleContents): boolean {
  return complete && selected.length === 0;
}

/** What a reader must know before the scores. Nothing, for the whole of a ledger under the usual rules. */
export function cautionsOn(contents: BundleContents): string[] {
  const { complete, filter, selected, withLeaks } = contents;
  const chosen = filterInWords(filter, NAMED_IN_A_WARNING);
  const part = complete
    ? 'Selected by an earlier sender. It passes on a part of another ledger.'
    : `Selected by the sender${chosen && ` (${chosen})`}. It holds a part of the ledger, and the sender's counts for the whole cannot be checked.`;
  const rows =
    selectedInWords(selected) ?? 'By those counts, no row in it lacks a resolved forecast that could be shared.';
  return [...(isWhole(contents) ? [] : [`${part} ${rows}`]), ...(withLeaks ? [`With leaks. ${WITH_LEAKS}`] : [])];
}

/** A forecaster that is passed on may have had more than its sender ever held. */
export function forecasterCounts({ forecasters }: StatedContents, selected: SelectedRow[]): ForecasterCount[] {
  return forecasters.map((one) => {
    const own = selected.filter(({ forecaster, signer }) => forecaster === one.name && signer === one.signer);
    const atLeast = own.reduce((sum, { leftOut }) => sum + (leftOut ?? 0), one.inBundle);
    return { ...one, inLedger: Math.max(one.inLedger, atLeast) };
  });
}

/** One line at least. */
export function changedOutcomesInWords({ overruled, corrected, withdrawnImports }: ChangedOutcomes): string[] {
  const lines = [
    corrected > 0 &&
      `${countOf(corrected, 'event')} had an outcome corrected by a file or by hand. A verdict that needs a correction is withheld.`,
    overruled > 0 &&
      `On ${countOf(overruled, 'event')}, the outcome that stands is not the venue's or the feed's. Verdicts use theirs.`,
  ].filter((line) => line !== false);
  const withdrawn = withdrawnImports
    ? [`Withdrawn: ${countOf(withdrawnImports, 'import')}. A verdict that needs a withdrawal is withheld.`]
    : [];
  return [...(lines.length > 0 ? lines : ['No outcome was corrected or overruled.']), ...withdrawn];
}

export function forecastsIn({ forecasters }: StatedContents): number {
  return forecasters.reduce((sum, one) => sum + one.inBundle, 0);
}

export function heldInWords(contents: BundleContents): string[] {
  const { entries, events, texts, kinds } = contents;
  return [
    `${countOf(forecastsIn(contents), 'forecast')} and ${countOf(events, 'event')}`,
    `${countOf(kinds.resolution ?? 0, 'resolution')} and ${countOf(kinds.checkpoint ?? 0, 'checkpoint')}`,
    `${countOf(entries, 'entry', 'entries')} in all, and ${countOf(texts, 'stored text')}`,
  ];
}

/** Only its sender knows the reason for each withheld text. */
export function leftOutInWords(contents: BundleContents, reasons?: ExportPreview['withheld']): string[] {
  const chosen = withholdingInWords(contents);
  const texts = reasons
    ? {
        ...Object.fromEntries(contents.withhold.map((kind) => [WITHHOLDING_WORDS[kind], reasons[kind]])),
        'Other texts that contain or quote a withheld one': reasons.containing,
        'Texts that an earlier sender withheld': reasons.neverReceived,
      }
    : { [`Texts withheld${chosen && ` (${chosen})`}`]: contents.withheldTexts };
  const lines = Object.entries({
    Forecasts: forecasterCounts(contents, contents.selected).reduce((sum, one) => sum + one.inLedger - one.inBundle, 0),
    'Ledger entries': contents.ledgerEntries - contents.entries,
    'Open challenges': contents.openChallengesLeftOut,
    'Private questions': contents.privateQuestionsLeftOut ?? 0,
    ...texts,
  }).flatMap(([what, count]) => (count > 0 ? `${what}: ${formatCount(count)}` : []));
  if (contents.selected.some(({ leftOut }) => leftOut === null)) lines.push('An unknown number of merged forecasts');
  return lines.length > 0 ? lines : ['Nothing'];
}

/** Null if all that was chosen can be withheld. */
export function inlineTextsInWords({ inlineTexts }: ExportPreview): string | null {
  if (inlineTexts === 0) return null;
  return `Not withheld: ${countOf(inlineTexts, 'assumption, reason or error', 'assumptions, reasons or errors')} that Reckoner 0.1.0 wrote inside entries. None quotes a withheld article or note.`;
}

/** A checkpoint is evidence if someone other than its signer vouches for it. */
export function isEvidence({ from, matches, timestamp }: CheckedCheckpoint): boolean {
  return matches && (from === 'reader' || timestamp?.trusted === true);
}
