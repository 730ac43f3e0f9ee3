import { required } from '../../../../shared/model/errors.ts';
import { formatFixed } from '../../../../shared/model/format.ts';
import { html, type Markup, named, prose, type Series } from './html.ts';

interface ForecastView {
  /** Its place in the scores' rows. */
  row: number;
  probabilities: string[];
  /** The row's Brier on the whole event, over all its rounds. */
  brier: number | null;
  /** Null where none was given or there was no room. */
  rationale: string | null;
}

interface QuestionView {
  key: string;
  title: string;
  category: string | null;
  endedAt: string | null;
  criteria: string | null;
}

export interface EventView extends QuestionView {
  markets: { label: string; outcome: 'Yes' | 'No' }[];
  otherMarkets: number;
  rounds: { takenAt: string | null; prices: string[]; forecasts: ForecastView[] }[];
}

export interface ChallengeView extends QuestionView {
  result: string;
  answers: { id: string; name: string; answer: string; score: string; rationale: string | null }[];
}

export const MARKET_COLOUR = 'market';

export function renderGrid(heads: (Markup | string)[], rows: (Markup | string)[][]): Markup {
  const lines = rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`);
  return html`<div class="scroll" tabindex="0"><table class="figures"><thead><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr></thead><tbody>${lines}</tbody></table></div>`;
}

function renderRationales(all: { series: Series; rationale: string | null }[]): Markup | false {
  const given = all.flatMap(({ series, rationale }) =>
    rationale ? html`<div><h4>${named(series)}</h4><p>${prose(rationale)}</p></div>` : [],
  );
  return given.length > 0 && html`<div class="reasons">${given}</div>`;
}

function renderRule({ criteria }: QuestionView): Markup | null {
  return criteria ? html`<p class="muted">${prose(criteria)}</p>` : null;
}

/** `series` has one for each row of the scores. */
export function renderEvent(event: EventView, series: Series[]): Markup {
  const { markets, otherMarkets } = event;
  const outcomes = markets.map(({ outcome }) => (outcome === 'Yes' ? html`<b>${outcome}</b>` : outcome));
  const rounds = event.rounds.map(({ takenAt, prices, forecasts }) => {
    const given = forecasts
      .map((forecast) => ({ ...forecast, series: required(series[forecast.row], 'row') }))
      .filter((forecast) => forecast.series.colour !== MARKET_COLOUR);
    const grid = renderGrid(
      ['Market', ...markets.map(({ label }) => label), 'Brier, all rounds'],
      [
        ['Outcome', ...outcomes, ''],
        [named({ name: 'Price', colour: MARKET_COLOUR }), ...prices, ''],
        ...given.map((one) => [named(one.series), ...one.probabilities, formatFixed(one.brier, 3)]),
      ],
    );
    const heading = takenAt ? `Round of ${takenAt.slice(0, 10)} ${takenAt.slice(11, 16)} UTC` : 'Undated round';
    return html`<h3>${heading}</h3>${grid}${renderRationales(given)}`;
  });
  return html`${renderRule(event)}${rounds}${otherMarkets > 0 && html`<p class="muted">Markets not shown, void ones included: ${otherMarkets}</p>`}`;
}

export function renderChallenge(
  challenge: ChallengeView,
  seriesOf: (entrant: { id: string; name: string }) => Series,
): Markup {
  const answers = challenge.answers.map((answer) => ({ ...answer, series: seriesOf(answer) }));
  const grid = renderGrid(
    ['Forecaster', 'Answer', 'Score'],
    answers.map(({ series, answer, score }) => [named(series), answer, score]),
  );
  return html`${renderRule(challenge)}<p>Result: <b><bdi>${challenge.result}</bdi></b></p>${grid}${renderRationales(answers)}`;
}

/** A question's line in a list, which opens to its `body`. */
export function renderFolded(question: QuestionView, body: Markup, classes: string = ''): Markup {
  const { key, title, category, endedAt } = question;
  const about = [category, endedAt?.slice(0, 10)].filter(Boolean).join(' · ');
  return html`<details class="${classes}"><summary><bdi>${title}</bdi><span class="muted">${about}</span></summary><div>${body}<code class="muted">${key}</code></div></details>\n`;
}
