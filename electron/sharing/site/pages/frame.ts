import type { FolderFile } from '../../../platform/workspace/folder.ts';
import { html, type Markup, renderShell, type Series } from '../../report/parts/html.ts';
import { PATHS, UP } from '../addresses.ts';
import { proofScript } from '../proofs/markup.ts';
import { PROOF_POLICY } from '../proofs/page.ts';
import type { Forecaster, Site } from '../site.ts';

const MENU = {
  Overview: PATHS.home,
  Questions: PATHS.open,
  Forecasters: PATHS.forecasters,
  Calibration: PATHS.calibration,
  Method: PATHS.method,
  Check: PATHS.check,
};

export interface Page {
  path: string;
  /** None for the front page. */
  title?: string;
  section: keyof typeof MENU;
  /** All that the body rests on, beside the site's settings. Without it, the page is drawn every time. */
  version?: string;
  body: () => Markup;
  /** The body loads the site's script itself. */
  hasScript?: boolean;
}

export function seriesOf({ name, colour, path }: Forecaster, toRoot: string = UP): Series {
  return { name, colour, href: toRoot + path };
}

function render({ title: name }: Site, { path, title, section, body, hasScript }: Page): string {
  const toRoot = path.includes('/') ? UP : '';
  const menu = Object.entries(MENU).map(
    ([words, to]) => html`<a href="${toRoot}${to}"${words === section && html` aria-current="true"`}>${words}</a>`,
  );
  const head = html`<link rel="stylesheet" href="${toRoot}${PATHS.style}"><link rel="alternate" type="application/atom+xml" title="${name}" href="${toRoot}${PATHS.feed}">`;
  const page = html`<header class="masthead"><a class="brand" href="${toRoot}${PATHS.home}"><bdi>${name}</bdi></a><nav aria-label="Site">${menu}</nav></header>
<main>${body()}</main>
<footer class="muted"><nav aria-label="Data"><span>Made with Reckoner</span><a href="${toRoot}${PATHS.feed}">Feed</a><a href="${toRoot}${PATHS.scores}">Scores as JSON</a><a href="${toRoot}${PATHS.check}">Check this record</a></nav></footer>${!hasScript && proofScript(toRoot)}`;
  return renderShell(
    title === undefined ? name : `${title} · ${name}`,
    `style-src 'self'; ${PROOF_POLICY}`,
    head,
    page,
  );
}

export function fileOf(site: Site, page: Page): FolderFile {
  return { path: page.path, version: page.version, content: () => render(site, page) };
}

export function section(id: string, heading: string, body: Markup | Markup[] | false | null): Markup | null {
  const isEmpty = !body || (Array.isArray(body) && body.length === 0);
  return isEmpty ? null : html`<section id="${id}"><h2>${heading}</h2>\n${body}</section>\n`;
}
