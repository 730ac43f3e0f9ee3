/**
 * What runs in the page. It is kept as text because a page is checked byte for byte, and a bundler would respell code.
 * Outside text reaches the page only through text nodes.
 */

const ELEMENTS = `
const data = JSON.parse(document.getElementById('data').textContent);
const rows = data.scores.rows;
const names = [...new Set(rows.filter((row) => row.forecasterId !== 'market').map((row) => row.forecaster))].sort();
const provenances = [...new Set(rows.filter((row) => row.events > 0).map((row) => row.provenance))];
const colour = (row) => (row.forecasterId === 'market' ? 'market' : 'c' + (names.indexOf(row.forecaster) % 8));
const fullName = (row) => row.label + (provenances.length > 1 ? ' (' + row.provenance + ')' : '');
const fixed = (value, digits) => value.toFixed(digits).replace(/^-(?=[0.]+$)/, '').replace('-', '−');
const day = (time) => (time ? time.slice(0, 10) : '');
const maker = (create) => (tag, attributes, ...children) => {
  const node = create(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(3).filter(Boolean));
  return node;
};
const el = maker((tag) => document.createElement(tag));
const svg = maker((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
const line = (kind, x1, y1, x2, y2) => svg('line', { class: kind, x1, y1, x2, y2 });
const text = (x, y, anchor, words) => svg('text', { x, y, 'text-anchor': anchor }, words);
const named = (row, words = fullName(row)) => [el('span', { class: 'dot ' + colour(row) }), el('bdi', {}, words)];
const select = (label, choices, change) =>
  el('select', { 'aria-label': label, change }, choices.map(([value, words]) => el('option', { value }, words)));
`;

const EVENTS = `
const PAGE = 25;
let limit = PAGE;
const refilter = () => { limit = PAGE; listEvents(); };
const search = el('input', { type: 'search', placeholder: 'Search events', 'aria-label': 'Search events', input: refilter });
const author = select('Forecaster', [['', 'Every forecaster'],
  ...rows.flatMap((row, index) => (row.forecasterId === 'market' ? [] : [[index, fullName(row)]]))], refilter);
const count = el('span', { class: 'muted', role: 'status' });
const list = el('div', { class: 'card' });
const more = el('button', { click: () => { limit += 4 * PAGE; listEvents(); } }, 'Show more');

const emphasised = (words) => words.split(/[*]{2}(.+?)[*]{2}/).map((part, index) => (index % 2 ? el('b', {}, part) : part));

function roundView(event, round) {
  const given = round.forecasts.filter(({ row }) => rows[row].forecasterId !== 'market');
  const tr = (head, cells, last) =>
    el('tr', {}, el('td', {}, head), [...cells, last].map((cell) => el('td', { class: 'number' }, cell)));
  return [
    el('h3', {}, round.takenAt ? 'Round of ' + day(round.takenAt) + ' ' + round.takenAt.slice(11, 16) + ' UTC' : 'Undated round'),
    el('div', { class: 'scroll', tabindex: 0 }, el('table', {},
      el('thead', {}, el('tr', {}, el('th', {}, 'Market'),
        [...event.markets.map(({ label }) => label), 'Brier, all rounds'].map((head) => el('th', { class: 'number' }, head)))),
      el('tbody', {},
        tr('Outcome', event.markets.map(({ outcome }) => (outcome === 'Yes' ? el('b', {}, outcome) : outcome)), ''),
        tr(named({ forecasterId: 'market' }, 'Price'), round.prices, ''),
        given.map((forecast) => tr(named(rows[forecast.row]), forecast.probabilities, forecast.brier === null ? '–' : fixed(forecast.brier, 3)))))),
    el('div', { class: 'reasons' }, given.filter(({ rationale }) => rationale).map(({ row, rationale }) =>
      el('div', {}, el('h3', {}, named(rows[row])), el('p', {}, emphasised(rationale))))),
  ];
}

function eventView(event) {
  const open = () => view.children.length === 1 && view.append(el('div', {},
    event.criteria && el('p', { class: 'muted rule' }, event.criteria),
    event.rounds.map((round) => roundView(event, round)),
    event.otherMarkets > 0 && el('p', { class: 'muted' }, 'Markets not shown, void ones included: ' + event.otherMarkets)));
  const about = [event.category, day(event.endedAt)].filter(Boolean).join(' · ');
  const view = el('details', { toggle: open }, el('summary', {}, el('span', { class: 'muted' }, about), el('bdi', {}, event.title)));
  return view;
}

function listEvents() {
  const fold = (words) => words.normalize('NFKC').toLowerCase();
  const wanted = fold(search.value).split(' ');
  const found = data.events.filter((event) => {
    const words = fold([event.title, event.key, event.category, ...event.markets.map(({ label }) => label)].join(' '));
    const isBy = ({ forecasts }) => forecasts.some(({ row }) => String(row) === author.value);
    return wanted.every((word) => words.includes(word)) && (author.value === '' || event.rounds.some(isBy));
  });
  list.replaceChildren(...found.slice(0, limit).map(eventView));
  list.hidden = found.length === 0;
  const all = data.events.length;
  count.textContent = found.length === 0 ? 'None of ' + all + ' matches' :
    'Showing ' + Math.min(limit, found.length) + ' of ' + found.length + (found.length < all ? ' that match' : '');
  more.hidden = found.length <= limit;
}

function showEventsOf(row) {
  author.value = row.forecasterId === 'market' ? '' : rows.indexOf(row);
  refilter();
  document.getElementById('events').scrollIntoView();
}

if (data.events.length > 0) document.getElementById('events').append(el('h2', {}, 'Events'), el('div', { class: 'bar' }, search, author, count), list, more);
listEvents();
`;

const CHARTS = `
const METRICS = {
  brierVsMarket: { name: 'Gap to market', guide: 0, hint: 'Left of the dashed line beats the market.' },
  brier: { name: 'Brier', hint: 'Lower is better.' },
  averageReturn: { name: 'Return', guide: 1, hint: 'Right of the dashed line makes money.' },
  ece: { name: 'ECE', hint: 'Lower is better.' },
};
const provenance = select('Provenance', provenances.map((name) => [name, name]), draw);
const metric = select('Score', Object.entries(METRICS).map(([key, { name }]) => [key, name]), draw);
const plots = [el('div', {}), el('div', {})];
const legend = el('div', { class: 'bar legend' });
const hidden = new Set(provenances.flatMap((name) =>
  rows.filter((row) => row.provenance === name && row.forecasterId !== 'market').slice(3)));
const readout = (words) => el('p', { class: 'readout muted', role: 'status' }, words);

function mark(row, out, words, ...shapes) {
  const show = () => { out.textContent = words; };
  const click = () => showEventsOf(row);
  const keydown = ({ key }) => key === 'Enter' && click();
  const about = { class: 'mark ' + colour(row), tabindex: 0, role: 'button', 'aria-label': words };
  return svg('g', { ...about, mouseenter: show, focus: show, click, keydown }, svg('title', {}, words), shapes);
}

function ticksOver(values) {
  const low = Math.min(...values);
  const span = Math.max(Math.max(...values) - low, 0.001);
  const unit = 10 ** Math.floor(Math.log10(span / 5));
  const step = [1, 2, 5, 10].map((times) => times * unit).find((size) => span / size <= 5);
  const first = Math.floor(low / step);
  const ticks = Array.from({ length: Math.ceil((low + span) / step) - first + 1 }, (_, index) => (first + index) * step);
  return { ticks, digits: Math.max(0, -Math.floor(Math.log10(step))) };
}

function intervalPlot(group, key) {
  const { name, guide, hint } = METRICS[key];
  const shown = group.filter((row) => row[key] !== null && (key !== 'brierVsMarket' || row.verdict));
  if (shown.length === 0) return [readout('No row has this score: it needs market prices.')];
  const out = readout([hint + ' Lines are 95% intervals. ', el('span', { class: 'hint' }, 'Point at a row for its numbers, and click for its events.')]);
  const ends = (row) => row[key + 'Interval'] ?? [row[key], row[key]];
  const { ticks, digits } = ticksOver([...shown.flatMap((row) => [row[key], ...ends(row)]), ...(guide === undefined ? [] : [guide])]);
  const x = (value) => 160 + (340 * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const pitch = Math.max(22, Math.min(68, 340 / shown.length));
  const height = pitch * shown.length;
  const marks = shown.map((row, index) => {
    const y = pitch * (index + 0.5);
    const interval = row[key + 'Interval'] ? ' (95%: ' + ends(row).map((end) => fixed(end, 3)).join(' to ') + ')' : '';
    const events = key === 'brier' || key === 'ece' ? row.events : row.pairedEvents;
    return mark(row, out, row.label + ': ' + name + ' ' + fixed(row[key], 4) + interval + ', events: ' + events,
      svg('rect', { class: 'reach', x: 0, y: y - pitch / 2, width: 520, height: pitch }),
      text(148, y + 4, 'end', row.label.length > 22 ? row.label.slice(0, 21) + '…' : row.label),
      line('ink', x(ends(row)[0]), y, x(ends(row)[1]), y), svg('circle', { cx: x(row[key]), cy: y, r: 4.5 }));
  });
  return [svg('svg', { viewBox: '0 0 520 ' + (height + 22), role: 'group', 'aria-label': name },
    ticks.map((tick) => [line('grid', x(tick), 0, x(tick), height), text(x(tick), height + 16, 'middle', fixed(tick, digits))]),
    guide !== undefined && line('guide', x(guide), 0, x(guide), height), marks), out];
}

function reliabilityPlot(group) {
  const out = readout('A calibrated forecaster follows the dashed line. Upright lines are 95% bands.');
  const x = (value) => 56 + 444 * value;
  const y = (value) => 290 - 280 * value;
  const series = group.filter((row) => !hidden.has(row)).map((row) => {
    const points = data.diagrams[rows.indexOf(row)];
    const path = points.map((point) => x(point.meanProbability) + ',' + y(point.frequency)).join(' ');
    return [svg('polyline', { class: 'ink ' + colour(row), points: path }), points.map((point) => {
      const at = { cx: x(point.meanProbability), cy: y(point.frequency) };
      const words = row.label + ': said ' + fixed(100 * point.meanProbability, 1) + '%, happened ' +
        fixed(100 * point.frequency, 1) + '%, probabilities: ' + point.count + ', events: ' + point.events;
      return mark(row, out, words, line('band', at.cx, y(point.band[0]), at.cx, y(point.band[1])),
        svg('circle', { ...at, class: 'reach', r: 9 }), svg('circle', { ...at, r: 3.5 }));
    })];
  });
  return [svg('svg', { viewBox: '0 0 520 330', role: 'group', 'aria-label': 'Calibration' },
    [0, 0.25, 0.5, 0.75, 1].map((tick) => [line('grid', x(0), y(tick), x(1), y(tick)), line('grid', x(tick), y(0), x(tick), y(1)),
      text(50, y(tick) + 4, 'end', tick * 100 + '%'), text(x(tick), 306, 'middle', tick * 100 + '%')]),
    text(x(0.5), 324, 'middle', 'Stated probability'),
    svg('g', { transform: 'rotate(-90)' }, text(-150, 11, 'middle', 'How often it happened')),
    line('guide', x(0), y(0), x(1), y(1)), series), out];
}

function draw() {
  const group = rows.filter((row) => row.provenance === provenance.value && row.events > 0);
  const drawReliability = () => plots[1].replaceChildren(...reliabilityPlot(group));
  plots[0].replaceChildren(...intervalPlot(group, metric.value));
  drawReliability();
  legend.replaceChildren(...group.map((row) => el('button', { 'aria-pressed': !hidden.has(row), click: (event) => {
    if (!hidden.delete(row)) hidden.add(row);
    event.currentTarget.setAttribute('aria-pressed', !hidden.has(row));
    drawReliability();
  } }, named(row, row.label))));
}

if (provenances.length > 0) {
  if (!rows.some((row) => row.verdict)) metric.value = 'brier';
  document.getElementById('charts').append(el('h2', {}, 'Charts'), el('label', { class: 'bar muted' }, 'Provenance', provenance),
    el('div', { class: 'pair' },
      el('div', { class: 'card' }, el('div', { class: 'bar' }, el('h3', {}, 'Scores and their intervals'), metric), plots[0]),
      el('div', { class: 'card' }, el('div', { class: 'bar' }, el('h3', {}, 'Calibration')), legend, plots[1])));
  draw();
}
`;

export const SCRIPT = ELEMENTS + EVENTS + CHARTS;
