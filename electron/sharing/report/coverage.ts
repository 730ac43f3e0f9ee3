import { countOf, formatCount } from '../../../shared/model/format.ts';
import { filterInWords, questionsLeftOut, WITHHOLDING_WORDS } from '../../../shared/presentation/bundle-words.ts';
import { countsInWords, EXCLUSIONS } from '../../../shared/scoring/wording.ts';
import type { ReportData, ReportedBundle } from './data.ts';
import { LONGEST_TEXT, MOST_MARKETS } from './events.ts';
import { html, list, type Markup, renderTable } from './parts/html.ts';

// What a report says of how much it covers.

export function labelsOf({ simulated, bundle, scores }: ReportData): Markup {
  const label = (title: string, words: string): Markup => html`<p class="label"><b>${title}.</b> ${words}</p>`;
  const filter = filterInWords(bundle?.contents.filter ?? {}) || filterInWords(scores.settings.filter);
  const isSelected = bundle?.contents.complete === false || filter !== '';
  const selection = `These scores cover a part of the ledger${filter && ` (${filter})`}. What was left out may score differently.`;
  return html`${[
    simulated && label('Simulated', 'Events and forecasters here come from a simulator, and say nothing of real ones.'),
    isSelected && label('Selected by the sender', selection),
  ]}`;
}

function bundleSection({ signed, contents }: ReportedBundle): Markup {
  const { complete, entries, ledgerEntries, withheldTexts } = contents;
  const withheld = contents.withhold.map((kind) => WITHHOLDING_WORDS[kind].toLowerCase()).join('; ');
  const facts = [
    `It holds ${complete ? 'all' : formatCount(entries)} of the ledger's ${countOf(ledgerEntries, 'entry', 'entries')}.`,
    withheldTexts > 0 && `${countOf(withheldTexts, 'text')} withheld${withheld && `: ${withheld}`}.`,
    ...questionsLeftOut(contents).map((line) => `${line}.`),
    !complete && "The counts for the whole ledger are the sender's word.",
  ];
  const counts = renderTable({
    title: 'Forecasts in the bundle',
    columns: [
      { header: 'Forecaster', value: ({ name }) => name },
      { header: 'Signer', value: ({ signer }) => signer.slice(0, 8) },
      { header: 'In the bundle', value: ({ inBundle }) => inBundle },
      { header: 'In the ledger', value: ({ inLedger }) => inLedger },
    ],
    rows: contents.forecasters,
  });
  return html`<h3>From the bundle</h3>${list(facts.filter((fact) => fact !== false))}${counts}
<p class="muted">Signed by <code>${signed.signer}</code> at ${signed.signedAt}, for the root <code>${signed.root}</code>.</p>`;
}

export function omissionsOf(data: ReportData): string[] {
  const latest = (listed: number, leftOut: number, what: string): string | false =>
    leftOut > 0 &&
    `To stay small, this page lists only the latest ${formatCount(listed)} of the ${formatCount(listed + leftOut)} ${what}. The scores cover them all.`;
  return [
    latest(data.events.length, data.eventsLeftOut, 'scored events'),
    latest(data.challenges.length, data.challengesLeftOut, 'settled challenges'),
    data.rationalesLeftOut > 0 &&
      `To stay small, it leaves out ${countOf(data.rationalesLeftOut, 'rationale')} of its earliest events.`,
    `An event shows each forecaster's last scored forecast, on up to ${MOST_MARKETS} markets. Texts are cut at ${formatCount(LONGEST_TEXT)} characters.`,
    'Open, unscored and private questions, sources, prompts and raw replies are not on this page.',
  ].filter((line) => line !== false);
}

export function leftOutOf(data: ReportData): Markup {
  const excluded = countsInWords(EXCLUSIONS, data.scores.excluded).map((line) => `${line}.`);
  return html`<h3>From the scores</h3>${list(excluded.length > 0 ? excluded : ['Nothing.'])}
<h3>From this page</h3>${list(omissionsOf(data))}
${data.bundle && bundleSection(data.bundle)}`;
}
