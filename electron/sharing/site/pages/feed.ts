import { hash } from 'node:crypto';
import { isSimulated } from '../../../../shared/model/event-key.ts';
import { toInstant } from '../../../../shared/model/time.ts';
import { readHead } from '../../../ledger/entries.ts';
import { cut, LONGEST_LABEL } from '../../report/events.ts';
import { html } from '../../report/parts/html.ts';
import { PATHS } from '../addresses.ts';
import type { Site } from '../site.ts';
import { aboutOf, stateOf } from './lists.ts';

const MOST_ENTRIES = 100;

/** Atom, of the questions that were last added or resolved. Without the site's address, its links are relative. */
export function feedOf(site: Site): string {
  const { db, title, settings, questions } = site;
  const base = settings.url === undefined ? '' : `${settings.url.replace(/\/$/, '')}/`;
  const { author } = readHead(db);
  // A version 8 UUID, which no change of address or title moves.
  const idOf = (...parts: string[]): string =>
    hash('sha256', JSON.stringify([author, ...parts])).replace(
      /^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/,
      'urn:uuid:$1-$2-8$3-8$4-$5',
    );
  const news = questions
    .map((question) => ({
      question,
      seq: (question.status === 'resolved' && question.row.resolution) || question.row.seq,
    }))
    .sort((a, b) => b.seq - a.seq)
    .slice(0, MOST_ENTRIES)
    .map((one) => ({
      ...one,
      at: toInstant(db.column('SELECT recorded_at FROM entries WHERE seq = ?', one.seq)[0] ?? 0),
    }));
  const entries = news.map(({ question, at }) => {
    const { row, status, path } = question;
    const what = status === 'resolved' ? 'Resolved' : 'New';
    return html`<entry><id>${idOf(row.key, what)}</id><title>${what}${isSimulated(row.key) && ' (simulated)'}: ${cut(row.title, LONGEST_LABEL)}</title><link href="${base}${path}"/><updated>${at}</updated><summary>${stateOf(site, question)}. ${aboutOf(row)}</summary></entry>\n`;
  });
  const feed = html`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>${idOf(settings.arena ?? '')}</id><title>${title}</title><author><name>${title}</name></author><generator>Reckoner</generator>
<link href="${base}${PATHS.home}"/><link rel="self" type="application/atom+xml" href="${base}${PATHS.feed}"/><updated>${news[0]?.at ?? toInstant(0)}</updated>
${entries}</feed>
`;
  // XML has no way to write these two.
  return feed.text.replace(/[\uFFFE\uFFFF]/g, '\uFFFD');
}
