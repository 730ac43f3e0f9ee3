import { hash } from 'node:crypto';
import { html, Markup } from './html.ts';
import { STYLE } from './style.ts';

/** A whole page, whose policy allows no script, no request and no style but its own. `ownStyle` holds no outside text. */
export function renderDocument(title: string, body: Markup, ownStyle: string = ''): string {
  const style = STYLE + ownStyle;
  const policy = `default-src 'none'; style-src 'sha256-${hash('sha256', style, 'base64')}'; img-src data:; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><link rel="icon" href="data:,">
<style>${new Markup(style)}</style></head>
<body>${body}
</body></html>
`.text;
}
