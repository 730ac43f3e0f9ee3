import {
  type OlderEntries,
  SITE_EXTRAS,
  type SiteExtra,
  type SitePreview,
  type SiteSummary,
} from '../contract/site.ts';
import { countOf, formatCount } from '../model/format.ts';
import { WITHHOLDING_WORDS } from './bundle-words.ts';

export const EXTRA_WORDS: Record<SiteExtra, string> = {
  private: 'Private questions',
  ...WITHHOLDING_WORDS,
};

const MOST_NAMED = 12;

const lower = (extra: SiteExtra): string => EXTRA_WORDS[extra].toLowerCase();

function sealsInWords({ sealed: { deadline, entrants, blind } }: SiteSummary): string[] {
  return [
    deadline > 0 &&
      `Answers to ${countOf(deadline, 'challenge')} that ${deadline === 1 ? 'is' : 'are'} still open, or cancelled while open`,
    entrants > 0 && `Forecasts on ${countOf(entrants, 'open event')}, which outside entrants could copy`,
    blind > 0 && `Prices and forecasts of ${countOf(blind, 'open event')} that blind mode hides from you`,
  ].filter((line) => line !== false);
}

function olderInWords({ entries, forecasts, questions, include }: OlderEntries): string {
  const lost = [forecasts > 0 && countOf(forecasts, 'forecast'), questions > 0 && countOf(questions, 'question')];
  const also = lost.filter(Boolean).join(' and ');
  return [
    `The bundle lacks ${countOf(entries, 'entry', 'entries')} in which an imported file or Reckoner 0.1.0 put a text that stays out.`,
    also && `So it also lacks ${also}, which the pages show but cannot prove in full.`,
    `To publish all of it, include: ${include.join(' ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export interface PreviewWords {
  goesIn: string[];
  staysOut: string[];
  /** Null if the bundle holds all that the pages show. */
  warning: string | null;
}

export function previewInWords(preview: SitePreview): PreviewWords {
  const { events, challenges, forecasts, commitments, rationales, forecasters, extras, include, older } = preview;
  const more = forecasters.length - MOST_NAMED;
  const names = forecasters.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${formatCount(more)} more` : '');
  const counted = (isIn: boolean): string[] =>
    SITE_EXTRAS.filter((extra) => include.includes(extra) === isIn && (isIn || extras[extra] > 0)).map(
      (extra) => `${EXTRA_WORDS[extra]}: ${formatCount(extras[extra])}`,
    );
  const goesIn = [
    `${countOf(events, 'event')} and ${countOf(challenges, 'challenge')}, with their rules and results`,
    forecasters.length > 0 && `${countOf(forecasters.length, 'forecaster')}, by name: ${names}`,
    forecasts > 0 && `${countOf(forecasts, 'forecast')}, with ${countOf(rationales, 'rationale')}`,
    commitments > 0 && `${countOf(commitments, 'commitment')}: who answered and when, but not what`,
    forecasts > 0 && 'Scores, traces, prompts, search queries, the titles and links of sources, and paper positions',
    ...counted(true),
  ];
  const staysOut = [
    ...counted(false),
    preview.containing > 0 && `Other texts that quote or may hold one of these: ${formatCount(preview.containing)}`,
    ...sealsInWords(preview),
    preview.unlisted > 0 &&
      `Questions outside the arena, or set by agents themselves: ${formatCount(preview.unlisted)}`,
  ].filter((line) => line !== false);
  return {
    goesIn: goesIn.filter((line) => line !== false),
    staysOut: staysOut.length > 0 ? staysOut : ['Nothing'],
    warning: older && olderInWords(older),
  };
}

/** The same in a few sentences, for after publishing. */
export function summaryInWords(summary: SiteSummary): string[] {
  const { include, older } = summary;
  const [named, out] = [true, false].map((isIn) => SITE_EXTRAS.filter((extra) => include.includes(extra) === isIn));
  return [
    named?.length ? `Included as asked: ${named.map(lower).join('; ')}.` : null,
    out?.length ? `Left out: ${out.map(lower).join('; ')}.` : null,
    ...sealsInWords(summary).map((line) => `Sealed: ${line.charAt(0).toLowerCase()}${line.slice(1)}.`),
    older && olderInWords(older),
  ].filter((line) => line !== null);
}
