import { feedOf } from '../../../../shared/feeds/index.ts';
import { WITHHELD_TEXT } from '../../../../shared/model/common.ts';
import { required } from '../../../../shared/model/errors.ts';
import { isSimulated } from '../../../../shared/model/event-key.ts';
import { countOf, formatFixed, formatSigned } from '../../../../shared/model/format.ts';
import type { EventTerms } from '../../../../shared/model/question.ts';
import { type Resolver, sourcesOf } from '../../../../shared/model/resolver.ts';
import { formatUtc } from '../../../../shared/model/time.ts';
import { scoreInWords } from '../../../../shared/presentation/challenge-words.ts';
import { BASELINES } from '../../../../shared/scoring/price.ts';
import { EXCLUSIONS } from '../../../../shared/scoring/wording.ts';
import { scoreAnswer, shapeOf } from '../../../../shared/shapes/index.ts';
import { ruleOf } from '../../../../shared/shapes/markets.ts';
import { readEntry, readVersion } from '../../../ledger/entries.ts';
import { readMarkets } from '../../../ledger/queries/events.ts';
import { type ForecastRow, forecastsOf } from '../../../ledger/queries/forecasts.ts';
import type { Reader } from '../../../ledger/sql.ts';
import type { LeftOut } from '../../../scoring/table/choose.ts';
import { answerAt } from '../../../scoring/table/forecasts.ts';
import { DEFAULT_PRICING, loadEvent, type ScoringEvent } from '../../../scoring/table/load.ts';
import type { TextPlan } from '../../bundles/exporting/withhold.ts';
import { html, type Markup, prose, type Series } from '../../report/parts/html.ts';
import { label, PROVENANCE_WORDS, SIMULATED } from '../../report/parts/scores.ts';
import { UP } from '../addresses.ts';
import { commitmentOf, proofData, proofOf, type ProvenPage, provenPage, titleOf } from '../proofs/markup.ts';
import type { Seal } from '../seals.ts';
import { type Question, type Site, variantsIn } from '../site.ts';
import { quotingByEvent } from '../versions.ts';
import { type Page, section, seriesOf } from './frame.ts';
import { aboutOf, chipOf } from './lists.ts';
import { overviewOf } from './overview.ts';
import { pagesFromOldest, type Part } from './paging.ts';
import { behindOf, linkTo } from './trace.ts';

const FORECASTS_A_PAGE = 50;

const UNTIL_THE_CLOSE = 'Until this question closes, only a commitment to each forecast is published.';
const SEALS: Record<Seal, string> = {
  deadline:
    'Only a commitment to each answer is published before the deadline, and for good if the challenge is cancelled before it.',
  entrants: `${UNTIL_THE_CLOSE} No entrant can copy another.`,
  blind: UNTIL_THE_CLOSE,
};

const WHY: Partial<Record<LeftOut, { why: string }>> = EXCLUSIONS;

/** A file's path is the publisher's own business. */
function sourceInWords(source: Resolver['source']): string {
  if (source.kind === 'manual') return `${source.name}, as read by the publisher`;
  return source.kind === 'csv' ? 'a file that the publisher keeps' : required(feedOf(source), 'feed').describe(source);
}

function resolutionInWords(db: Reader, { row, status, seal }: Question): string | false {
  if (status !== 'resolved' || row.resolution === null || seal) return false;
  const { by, value, reference, reason, replaces } = readEntry(db, row.resolution, 'resolution').body;
  return [
    value !== undefined &&
      !('isDate' in (ruleOf(readVersion(db, row.version).body) ?? {})) &&
      `Observed ${value}${reference === undefined ? '' : `, from ${reference}`}.`,
    reason,
    (by === 'person' || row.umpire === 'person') && 'The outcome was entered by a person.',
    row.umpire === 'file' && !isSimulated(row.key) && 'The outcome came from a file.',
    row.official !== null && `Corrected or overruled${replaces?.reason ? `: ${replaces.reason}` : '.'}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function termsOf(db: Reader, question: Question, terms: EventTerms): Markup {
  const { criteria, resolutionSource, resolver, scheduledClose, url, markets } = terms;
  const rule = ruleOf(terms);
  const own = markets.flatMap((one) =>
    one.criteria ? html`<li><b><bdi>${one.label}</bdi></b>: ${prose(one.criteria)}</li>` : [],
  );
  const facts: [string, Markup | Markup[] | string | false | null | undefined][] = [
    ['Rule', criteria && prose(criteria)],
    [
      'Each market',
      own.length > 0 && html`<details><summary>${countOf(own.length, 'rule')}</summary><ul>${own}</ul></details>`,
    ],
    ['Outcome', rule && shapeOf(rule).describeOutcome(rule)],
    ['Decided by', resolver ? sourcesOf(resolver).map(sourceInWords).join(', or else ') : resolutionSource],
    [question.row.sealed ? 'Deadline' : 'Scheduled close', scheduledClose && formatUtc(scheduledClose)],
    ['Settles', resolver && formatUtc(resolver.settlesAt)],
    ['Result', resolutionInWords(db, question)],
    ['At its venue', url && url !== WITHHELD_TEXT && linkTo(url, url)],
    ['Key', html`<code>${question.row.key}</code>`],
  ];
  return html`<dl class="card terms">${facts.map(([term, value]) => (value ? html`<dt>${term}</dt><dd>${value}</dd>` : null))}</dl>`;
}

function scoreOf(
  { db, scores }: Site,
  { scored: { columns }, status }: Question,
  event: ScoringEvent,
  seq: number,
): string | false {
  const at = columns.seq.indexOf(seq);
  const [loss = Number.NaN, gap = Number.NaN] = [
    columns.loss[at],
    columns.gap[at * BASELINES.length + BASELINES.indexOf(scores.settings.baseline)],
  ];
  if (status !== 'resolved' || Number.isNaN(loss)) return false;
  if (event.settlement)
    return scoreInWords(scoreAnswer(event.settlement.rule, answerAt(db, seq), event.settlement.observed));
  return `Brier ${formatFixed(loss, 3)}${Number.isNaN(gap) ? '' : `, gap to market ${formatSigned(gap, 3)}`}`;
}

function cardOf(site: Site, question: Question, event: ScoringEvent, page: ProvenPage, forecast: ForecastRow): Markup {
  const { seq, standing, drifted } = forecast;
  const { label: name, forecaster } = required(site.variants.get(forecast.variant), 'variant');
  const { href, colour } = seriesOf(forecaster);
  const why = question.seal ? undefined : question.leftOut.get(seq);
  const aside = [
    /\((.*)\)$/.exec(name)?.[1],
    standing === 'late' ? 'late, and not scored' : standing !== 'live' && `${standing}: ${PROVENANCE_WORDS[standing]}`,
    drifted === 1 && 'under an earlier rule',
    !question.seal && standing !== 'late' && scoreOf(site, question, event, seq),
    why && why !== 'late' && `not counted${WHY[why] ? `: ${WHY[why].why}` : ''}`,
  ]
    .filter(Boolean)
    .join(' · ');
  const frame = { href, colour, aside };
  return question.seal
    ? commitmentOf(page, seq, frame)
    : proofOf(page, seq, { ...frame, after: behindOf(page, forecast.seq) });
}

/** What all of a question's pages are drawn from. */
interface Loaded {
  /** Its public reader. */
  db: Reader;
  terms: EventTerms;
  event: ScoringEvent;
  /** By round, oldest first. */
  all: ForecastRow[];
  takenAt: (forecast: ForecastRow) => number | null;
}

function load(site: Site, { row }: Question): Loaded {
  const db = site.contents.readerFor(row.seq);
  const event = loadEvent(site.db, row, site.scores.settings.baseline, DEFAULT_PRICING);
  const takenAt: Loaded['takenAt'] = ({ round }) => event.rounds.get(round)?.takenAt ?? null;
  const all = forecastsOf(db, row.seq).sort((a, b) => (takenAt(a) ?? 0) - (takenAt(b) ?? 0));
  return { db, terms: readVersion(db, row.version).body, event, all, takenAt };
}

function bodyOf(site: Site, question: Question, loaded: Loaded, { items, links, isFirst }: Part<number>): Markup {
  const [{ row, seal, status }, { db, terms, event, all, takenAt }] = [question, loaded];
  const page = provenPage(db, UP);
  const rounds = Array.from(
    Map.groupBy(
      items.flatMap((at) => all[at] ?? []),
      takenAt,
    ),
    ([time, own]) => {
      const heading = time === null ? 'Undated round' : `Round of ${formatUtc(time)}`;
      return html`${!row.frozen && html`<h3>${heading}</h3>`}<div class="forecasts">${own.map((one) => cardOf(site, question, event, page, one))}</div>`;
    },
  );
  const named = ({ variant, standing }: ForecastRow): Series => {
    const { label: name, forecaster } = required(site.variants.get(variant), 'variant');
    return {
      ...seriesOf(forecaster),
      name: standing === 'live' || standing === 'simulated' ? name : `${name} (${standing})`,
    };
  };
  const overview =
    isFirst && !seal && overviewOf(page, event, { ...terms, markets: readMarkets(db, row.seq) }, all, named);
  const none = html`<p class="muted">${status === 'open' ? 'Nobody has answered yet.' : 'Nobody answered.'}</p>`;
  return html`<p class="kicker"><bdi>${aboutOf(row)}</bdi></p>${titleOf(page, row.version)}<p>${chipOf(site, question)}</p>${[
    isSimulated(row.key) && SIMULATED,
    seal !== undefined && label('Sealed', SEALS[seal]),
    overview,
    section('rule', 'The question', isFirst && termsOf(db, question, terms)),
    section('forecasts', 'Forecasts', all.length > 0 ? html`${rounds}${links}` : none),
  ]}${proofData(page)}`;
}

export function* questionPages(site: Site, texts: TextPlan): Generator<Page> {
  const quotingOn = quotingByEvent(site.db, texts);
  const sql = 'SELECT event, count(*) AS count FROM forecasts WHERE sample IS NULL GROUP BY event';
  const counts = new Map(site.db.all<{ event: number; count: number }>(sql).map(({ event, count }) => [event, count]));
  for (const question of site.questions) {
    const { row, scored, leftOut } = question;
    const labels = variantsIn(scored).map((variant) => site.variants.get(variant)?.label);
    const version = JSON.stringify([question.version, labels, [...leftOut], quotingOn(row.seq)]);
    let loaded: Loaded | undefined;
    for (const part of pagesFromOldest(question.path, [...Array(counts.get(row.seq) ?? 0).keys()], FORECASTS_A_PAGE)) {
      const body = (): Markup => bodyOf(site, question, (loaded ??= load(site, question)), part);
      yield { path: part.path, title: row.title, section: 'Questions', version, body, hasScript: true };
    }
  }
}
