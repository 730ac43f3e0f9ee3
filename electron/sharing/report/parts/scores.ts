import type { SelectedRow, StatedContents } from '../../../../shared/contract/bundles.ts';
import type { Entrant, TrackRecord } from '../../../../shared/contract/challenges.ts';
import type { CalibrationRow, Leaderboard, RowIdentity, ScoreRow } from '../../../../shared/contract/scores.ts';
import type { ChangedOutcomes } from '../../../../shared/contract/verdicts.ts';
import {
  changedOutcomesInWords,
  filterInWords,
  NAMED_IN_A_WARNING,
  selectedInWords,
  WITH_LEAKS,
} from '../../../../shared/presentation/bundle-words.ts';
import { judgedRecord, recordTable, rivalInWords } from '../../../../shared/presentation/challenge-records.ts';
import { SHAPE_NAMES } from '../../../../shared/presentation/challenge-words.ts';
import { judgedRow, LEADERBOARD, leaderboardTable } from '../../../../shared/presentation/score-tables.ts';
import {
  type FindingWords,
  type Judged,
  reasonsOf,
  verdictLine,
} from '../../../../shared/presentation/verdict-words.ts';
import { intervalChart, type Plot, reliabilityChart } from './charts.ts';
import { type Dress, html, list, type Markup, named, renderTable, type Series } from './html.ts';

/** The numbers that a page carries as data. Their last digits may differ between machines, so a check draws from these. */
export interface ReportFigures {
  scores: Leaderboard;
  trackRecords: TrackRecord[];
  /** A reliability diagram for each row of the scores. */
  diagrams: CalibrationRow['points'][];
}

export function label(title: string, words: string): Markup {
  return html`<p class="label"><b>${title}.</b> ${words}</p>`;
}

export const SIMULATED = label(
  'Simulated',
  'Events and forecasters here come from a simulator, and say nothing of real ones.',
);

interface Labelled {
  simulated: boolean;
  scores: Pick<Leaderboard, 'settings'>;
  selected: SelectedRow[];
}

/** What a reader must know before any score. `contents` are those of the bundle that the scores are of. */
export function labelsOf({ simulated, scores, selected }: Labelled, contents?: StatedContents): Markup {
  const filter =
    filterInWords(contents?.filter ?? {}, NAMED_IN_A_WARNING) ||
    filterInWords(scores.settings.filter, NAMED_IN_A_WARNING);
  const isSelected = contents?.complete === false || filter !== '';
  const selection = `These scores cover a part of the ledger${filter && ` (${filter})`}. What was left out may score differently.`;
  const rows = selectedInWords(selected);
  return html`${[
    simulated && SIMULATED,
    isSelected && label('Selected by the sender', selection),
    rows !== null && label('Not the whole record', rows),
    scores.settings.withLeaks && label('With leaks', WITH_LEAKS),
  ]}`;
}

export const PROVENANCE_WORDS: Record<RowIdentity['provenance'], string> = {
  live: 'recorded before the close',
  backtest: 'answered afterwards',
  imported: 'its time comes from a file',
  simulated: 'made up by a simulator',
  none: 'the market on rounds that nobody answered',
};

const [all, paired] = [(row: ScoreRow): number => row.events, (row: ScoreRow): number => row.pairedEvents];
const PLOTS: Plot<ScoreRow>[] = [
  { column: LEADERBOARD.gap, guide: 0, events: paired, hint: 'Left of the dashed line is better than the market.' },
  { column: LEADERBOARD.brier, events: all, hint: 'Lower is better.' },
  { column: LEADERBOARD.averageReturn, guide: 1, events: paired, hint: 'Right of the dashed line makes money.' },
  { column: { ...LEADERBOARD.ece, interval: (row) => row.eceInterval }, events: all, hint: 'Lower is better.' },
];

/** Gives a forecaster one colour all over the page. */
export interface Legend {
  ofEntrant: (entrant: Pick<Entrant, 'id' | 'name'>) => Series;
  ofRow: (row: ScoreRow) => Series;
}

function dressOf<Row extends Pick<ScoreRow, 'verdict'>>(seriesOf: (row: Row) => Series): Dress<Row> {
  return {
    Forecaster: (row, name) => named({ ...seriesOf(row), name }),
    Verdict: ({ verdict }, text) => html`<span class="${verdict}">${text}</span>`,
  };
}

/** `whole` has the rows among which these are ranked, where a page shows only some. */
export function leaderboardOf(
  { scores, trackRecords }: ReportFigures,
  { ofRow }: Legend,
  whole: Leaderboard = scores,
): Markup | null {
  if (scores.rows.length === 0) return trackRecords.length > 0 ? null : html`<p>Nothing can be scored yet.</p>`;
  const provenances = [...new Set(scores.rows.map(({ provenance }) => provenance))];
  const table = { ...leaderboardTable(scores), columns: leaderboardTable(whole).columns };
  const meanings = provenances.map((name) => html` <b>${name}</b>: ${PROVENANCE_WORDS[name]}.`);
  return html`<p class="muted">Lower Brier is better, and so is a gap below zero. Under each score is its 95% interval. Rows are ranked only within their provenance.${meanings}</p>
${renderTable(table, ({ provenance }) => provenance, dressOf(ofRow))}`;
}

function foldedVerdict(series: Series, aside: string, judged: Judged, words?: FindingWords): Markup {
  const reasons = reasonsOf(judged).map(({ title, lines }) => html`<div><h4>${title}</h4>${list(lines)}</div>`);
  return html`<details><summary>${named(series)} <span class="aside">${aside}</span> <b class="${judged.verdict}">${verdictLine(judged, words)}</b></summary>
<div class="reasons">${reasons}</div></details>\n`;
}

export function verdictsOf(
  { scores, trackRecords, changedOutcomes }: ReportFigures & { changedOutcomes: ChangedOutcomes },
  { ofRow, ofEntrant }: Legend,
): Markup | null {
  if (scores.rows.length + trackRecords.length === 0) return null;
  const ofRows = scores.rows.flatMap((row) => {
    const judged = judgedRow(row);
    return judged ? foldedVerdict(ofRow(row), row.provenance, judged) : [];
  });
  const ofRecords = trackRecords.flatMap((record) => {
    const own = judgedRecord(record);
    const aside = [SHAPE_NAMES[record.shape], rivalInWords(record)].filter(Boolean).join(', ');
    return own ? foldedVerdict(ofEntrant(record.forecaster), aside, own.judged, own.words) : [];
  });
  const folded = [...ofRows, ...ofRecords];
  return html`${folded.length > 0 && html`<p class="muted">Open a verdict for its reasons.</p><div class="card questions">${folded}</div>`}
${list(changedOutcomesInWords(changedOutcomes))}`;
}

function diagramsOf(charts: Markup[]): Markup | false {
  const words = 'A calibrated forecaster follows the dashed line. Upright lines are 95% bands.';
  return charts.length > 0 && html`<p class="muted">${words}</p><div class="diagrams">${charts}</div>`;
}

/** A diagram for each row that has scores, or for those of one provenance. */
export function calibrationOf(
  { scores, diagrams }: ReportFigures,
  { ofRow }: Legend,
  only?: RowIdentity['provenance'],
): Markup | false {
  const charts = scores.rows.flatMap((row, at) => {
    const series = ofRow(row);
    const name = only || row.provenance === 'live' ? series.name : `${series.name} (${row.provenance})`;
    return row.events > 0 && row.provenance === (only ?? row.provenance)
      ? reliabilityChart({ ...series, name }, diagrams[at] ?? [])
      : [];
  });
  return diagramsOf(charts);
}

export function chartsOf(figures: ReportFigures, legend: Legend): Markup | null {
  const groups = Map.groupBy(
    figures.scores.rows.filter(({ events }) => events > 0),
    ({ provenance }) => provenance,
  );
  const parts = Array.from(groups, ([provenance, rows]) => {
    return html`<h3>Scores and their 95% intervals: ${provenance}</h3>
<div class="charts">${PLOTS.map((plot) => intervalChart(plot, rows, legend.ofRow))}</div>
<h3>Calibration: ${provenance}</h3>${calibrationOf(figures, legend, provenance)}`;
  });
  return parts.length > 0 ? html`${parts}` : null;
}

/** A table for each shape, with its calibration. `whole` has the records among which these are ranked. */
export function recordsOf(
  { trackRecords }: ReportFigures,
  { ofEntrant }: Legend,
  whole: TrackRecord[] = trackRecords,
): Markup[] {
  return Array.from(
    Map.groupBy(trackRecords, ({ shape }) => shape),
    ([shape, rows]) => {
      const all = recordTable(
        shape,
        whole.filter((record) => record.shape === shape),
      );
      // A page has no room for counts, such as of late answers, that are 0 for everyone.
      const columns = all.columns.filter(
        ({ value, digits }) => digits !== undefined || all.rows.some((one) => value(one) !== 0),
      );
      const table = { ...all, columns, rows };
      const diagrams = rows.flatMap(({ forecaster, calibration }) =>
        calibration.length > 0 ? reliabilityChart(ofEntrant(forecaster), calibration) : [],
      );
      return html`<h3>${table.title}</h3>${renderTable(
        table,
        undefined,
        dressOf<TrackRecord>(({ forecaster }) => ofEntrant(forecaster)),
      )}${diagramsOf(diagrams)}`;
    },
  );
}
