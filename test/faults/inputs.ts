import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { toCsv } from '../../shared/presentation/csv.ts';

/** A forecast table of settled events, each with two markets and two forecasters. */
export function tableOf(events: number, prefix = 'match') {
  const rows = Array.from({ length: events }, (_, index) => `${prefix} ${index}`).flatMap((event) =>
    ['alpha', 'beta'].flatMap((forecaster) => [
      [event, 'Reds', forecaster, 0.7, 0.6, 1, `What ${forecaster} makes of ${event}`],
      [event, 'Blues', forecaster, 0.3, 0.4, 0, ''],
    ]),
  );
  return toCsv([
    ['event', 'market', 'forecaster', 'probability', 'market_probability', 'outcome', 'rationale'],
    ...rows,
  ]);
}

/** Answers as fast as the client reads, for ever. */
export function flood(response: ServerResponse) {
  const chunk = Buffer.alloc(1 << 16, ' ');
  const endless = new Readable({ read: () => void endless.push(chunk) });
  endless.pipe(response.writeHead(200, { 'content-type': 'application/json' }));
  return undefined;
}

/** Markup, a formula, chart templates, TeX, query syntax and terminal codes. `url` is where its images would load from. */
export function unruly(field: string, url = '') {
  const markup = `<img class="planted" src="${url}/i"></text></script><b class="planted">![i](${url}/m)`;
  return `=${field}() ${markup} {a|b}{c} $& \\input{x} % ' OR 1-- \u001B[2J\u009B\u202E`;
}

/** The same for a name, which has at most 80 characters and no control code. */
export function unrulyName(field: string) {
  return `=${field}() <img class="planted" src="i"> {a|b} $& % ' OR 1-- \u202E`;
}

/** Twelve settled events and an open one, with such text in every text field. */
export function unrulyTable(url?: string) {
  const text = (field: string) => unruly(field, url);
  const rows = Array.from({ length: 13 }, (_, index) => index).flatMap((index) =>
    [0, 1].flatMap((who) =>
      [0, 1].map((market) => [
        ...[`event${index}`, `title${index}`, `market${market}`, 'category', `name${who}`, 'rationale'].map(text),
        market === 0 ? 0.6 + who / 10 : 0.3,
        0.5,
        `2025-01-${10 + index}T00:00:00Z`,
        ...(index === 12 ? ['', ''] : [`2025-01-${12 + index}T00:00:00Z`, Number(index % 3 === 0) ^ market ^ 1]),
      ]),
    ),
  );
  const header = 'event title market category forecaster rationale probability market_probability';
  return toCsv([`${header} forecast_time close_time outcome`.split(' '), ...rows]);
}
