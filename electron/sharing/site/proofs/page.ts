import type { SignedRoot } from '../../../../shared/model/checkpoint.ts';
import { checkpointText } from '../../../../shared/proofs/checkpoint.ts';
import { html, Markup } from '../../report/parts/html.ts';
import { proofScript } from './markup.ts';

/** What a page's Content Security Policy must add for the script. */
export const PROOF_POLICY = "script-src 'self'; connect-src 'self'";

/** Goes after the report's style. */
export const PROOF_STYLE = `
:root { --bad-soft: #fdeceb; }
@media screen and (prefers-color-scheme: dark) { :root { --bad-soft: #3d1a18; } }
.forecast { padding: 10px 14px; }
.forecast header { justify-content: start; align-items: baseline; gap: 0 12px; }
.forecast h4 { margin: 0; }
.forecast dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(240px, 100%), 1fr)); gap: 0 24px; margin: 6px 0; }
.forecast dl div { display: flex; justify-content: space-between; gap: 12px; padding: 3px 0; border-bottom: 1px solid var(--line); }
.forecast dt { unicode-bidi: isolate; }
.forecast dd { margin: 0; font-weight: 600; white-space: nowrap; }
.proof { color: var(--muted); font-size: 12px; }
[data-summary] > .proof { padding: 4px 14px 10px; }
[data-status="checked"] { color: var(--good); }
[data-status="partly"] { color: var(--warn); }
[data-status="failed"] { color: var(--bad); font-weight: 600; }
:is(.forecast, [data-summary]):has([data-status="failed"]) { border-color: var(--bad); background: var(--bad-soft); }
.alarm { margin: 12px 0 0; padding: 9px 12px; border: 1px solid var(--bad); border-radius: 6px; background: var(--bad-soft); color: var(--bad); }
.alarm a { color: inherit; text-decoration: underline; }
.check { max-width: 760px; }
.check a { text-decoration: underline; }
.check .card { padding: 8px 14px; }
.check pre, .check textarea { margin: 8px 0; padding: 8px 10px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--surface); color: inherit; font: 12px/1.5 ui-monospace, monospace; white-space: pre-wrap; }
.check textarea { display: block; width: 100%; border-color: var(--rule); }
.check button { padding: 5px 14px; border: 1px solid var(--rule); border-radius: 6px; background: var(--surface); color: inherit; font: inherit; cursor: pointer; }
`;

/** The body of `check.html`, with its script. `bundle` is the path of the site's bundle, if it has one. */
export function checkPage(signed: SignedRoot | null, bundle: string | null): Markup {
  const file = bundle?.split('/').at(-1) ?? 'BUNDLE';
  // The text holds only hex, base64 and a time.
  const checkpoint = signed && html`<pre id="checkpoint">${new Markup(checkpointText({ signed }))}</pre>`;
  return html`<div class="check"><h1>Check this record</h1>
<p>Every forecast here is an entry of a ledger that can only grow. A checkpoint is the ledger’s size and Merkle root, signed by the publisher. Your browser remembers the last one that it saw, and tells you on any page if the past has changed.</p>
<div class="card" id="ledger" role="status"><p><b data-status>Not checked</b></p><p data-reason>The check needs this site’s script.</p></div>
<div id="evidence"></div>
${checkpoint && html`<h2>Today’s checkpoint</h2><p>Keep a copy, or send it to someone. It holds the publisher to everything so far, sealed answers included.</p>${checkpoint}`}
<div id="paste" hidden><h2>Check a checkpoint or a receipt</h2>
<label>Paste an earlier checkpoint, or the reply that an entrant got for a submission<textarea rows="7" spellcheck="false"></textarea></label>
<button type="button">Check</button><div role="status"></div></div>
<h2>What a tick means</h2>
<p>A forecast’s name, time, numbers and rationale, and the title of its event, match entries under the signed checkpoint. Rules, prices, outcomes, scores, charts and traces are not checked in the browser, nor is it that every forecast is shown. Times are by the publisher’s clock: only a checkpoint or a receipt that you held before an outcome proves that a forecast came first.</p>
<h2>Check without trusting this site</h2>
<p>The script comes from the publisher, so its ticks are only as good as the publisher. For an independent check, install Reckoner from a source that you trust, and run it on ${bundle === null ? 'the publisher’s bundle' : html`<a href="${bundle}">the bundle</a>`}. It also works out every score again.</p>
<pre>reckoner verify ${file} --checkpoint kept-checkpoint.txt<br>reckoner verify ${file} --receipt receipt.json</pre></div>${proofScript('')}`;
}
