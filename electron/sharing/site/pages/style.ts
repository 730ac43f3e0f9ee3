import { STYLE } from '../../report/parts/style.ts';
import { PROOF_STYLE } from '../proofs/page.ts';

/** The report's, and what only a site has. */
export const SITE_STYLE = `${STYLE}${PROOF_STYLE}
:root { --soft: #f1f0ec; --accent-soft: #eaeefb; }
@media screen and (prefers-color-scheme: dark) { :root { --soft: #262a31; --accent-soft: #222a45; } }
body { padding-top: 0; font-size: 14.5px; }
main { min-height: 70vh; }
h1 { font-size: clamp(21px, 4vw, 28px); line-height: 1.25; }
h2 { font-size: 17px; }
h1 .name::before { width: 12px; height: 12px; margin-inline-end: 10px; vertical-align: middle; }
a:hover { text-decoration: underline; }
a:has(> .name) { color: inherit; }
table { font-size: 13px; }
.masthead { margin-bottom: 28px; padding: 12px 0; border-bottom: 1px solid var(--line); }
.brand { color: inherit; font-weight: 650; }
.masthead nav, .tabs { gap: 2px; }
.masthead nav a, .tabs a { padding: 5px 10px; border-radius: 6px; color: var(--muted); }
.masthead nav [aria-current], .tabs [aria-current] { background: var(--accent-soft); color: var(--accent); }
.tabs { margin: 14px 0; }
.lede, .kicker { color: var(--muted); }
.kicker { margin: 0 0 4px; font-size: 13px; }
footer { font-size: 13px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(190px, 45%), 1fr)); gap: 10px; margin: 18px 0; }
.tiles a { margin: 0; padding: 10px 14px; color: var(--muted); font-size: 13px; }
.tiles b { display: block; color: var(--ink); font-size: 22px; font-weight: 600; }
.tiles a:hover { border-color: var(--rule); text-decoration: none; }
.chip { display: inline-block; padding: 2px 9px; border-radius: 11px; background: var(--soft); font-size: 12.5px; }
.chip.open { background: var(--accent-soft); color: var(--accent); }
.chip.closed { color: var(--muted); }
.lines, .people { padding: 0; list-style: none; }
.lines li { display: grid; grid-template-columns: minmax(0, 1fr) fit-content(36%); gap: 2px 16px; align-items: start; padding: 10px 14px; }
.lines li + li { border-top: 1px solid var(--line); }
.lines li > a { color: inherit; font-weight: 550; }
.lines p { display: flex; flex-wrap: wrap; grid-column: 1 / -1; gap: 0 14px; margin: 0; color: var(--muted); font-size: 12.5px; }
.lines p b { color: var(--ink); font-weight: 500; }
.people { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(260px, 100%), 1fr)); gap: 10px; margin: 14px 0; }
.people li { margin: 0; padding: 10px 14px; }
.people a { font-weight: 550; }
.pager { margin: 16px 0; }
.pager [rel="next"] { margin-left: auto; }
.terms { display: grid; grid-template-columns: 150px minmax(0, 1fr); gap: 8px 16px; padding: 12px 14px; }
.terms dt { color: var(--muted); }
.terms dd { margin: 0; unicode-bidi: isolate; }
.text { max-width: 760px; }
.overview, .forecasts { display: grid; gap: 10px; margin: 10px 0; align-items: start; }
.overview { grid-template-columns: minmax(0, 1fr); margin-top: 18px; }
.overview .card, .forecasts .card { margin: 0; }
.overview div.card { padding: 2px 6px; }
.overview tr > :first-child { position: sticky; left: 0; min-width: 110px; background: var(--surface); white-space: normal; }
.forecasts { grid-template-columns: repeat(auto-fill, minmax(min(480px, 100%), 1fr)); }
.forecast { font-size: 13.5px; }
.over-time > svg { width: calc(100% - 48px); height: 170px; margin: 12px 6px 8px 42px; }
.over-time .ink { vector-effect: non-scaling-stroke; }
.over-time .market .ink { stroke-dasharray: 5 3; }
.over-time p { display: flex; justify-content: space-between; gap: 12px; margin: 0 0 0 42px; font-size: 11px; }
.behind { margin: 4px 0; font-size: 12.5px; }
.behind summary { color: var(--muted); }
.behind ol { margin: 4px 0; padding-left: 24px; }
.behind li + li { margin-top: 4px; }
@media screen and (min-width: 900px) {
  [data-header="Forecaster"], [data-header="Verdict"] { min-width: 150px; }
  .overview:has(.over-time):not(:has(th:nth-child(7))) { grid-template-columns: repeat(2, minmax(0, 1fr)); align-items: stretch; }
}
@media screen and (max-width: 640px) {
  .masthead { margin-bottom: 18px; }
  .masthead nav { margin: 0 -6px; gap: 0; font-size: 12.5px; }
  .masthead nav a { padding: 7px 6px; }
  .masthead nav a:first-child { display: none; }
  .tiles { grid-template-columns: repeat(auto-fit, minmax(100px, 1fr)); gap: 6px; }
  .tiles a { padding: 8px 10px; font-size: 12px; }
  .tiles:has(:nth-child(4)) { grid-template-columns: 1fr 1fr; }
  .lines li, .terms { grid-template-columns: minmax(0, 1fr); justify-items: start; }
  .terms { gap: 0; }
  .terms dd + dt { margin-top: 8px; }
}
`;
