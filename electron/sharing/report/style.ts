/** The page's policy names this text by its hash, so nothing on the page may carry a style attribute. */
export const STYLE = `
:root { color-scheme: light dark;
  --page: #fafaf8; --surface: #fff; --line: #e6e5e0; --rule: #b9b8b1; --ink: #1b1d22; --muted: #5b5f69;
  --accent: #2f4699; --warn: #815400; --warn-soft: #fcf1d8; }
@media screen and (prefers-color-scheme: dark) { :root {
  --page: #14161a; --surface: #1b1e23; --line: #2a2e35; --rule: #565c68; --ink: #e9eaee; --muted: #a4a9b5;
  --accent: #9db1f7; --warn: #eec169; --warn-soft: #362b12; } }
* { box-sizing: border-box; }
body { max-width: 1180px; margin: 0 auto; padding: 28px 24px; background: var(--page); color: var(--ink);
  font: 13.5px/1.5 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
header, .bar { display: flex; flex-wrap: wrap; gap: 8px 14px; align-items: center; }
.bar { margin: 0 0 10px; }
header div { flex: 1; }
h1 { margin: 0; font-size: 22px; letter-spacing: -0.01em; }
h2 { margin: 32px 0 8px; font-size: 16px; }
h3 { margin: 14px 0 4px; font-size: 13.5px; }
.bar h3 { flex: 1; margin: 0; }
p, ul { margin: 6px 0; }
ul { padding-left: 18px; }
nav a { margin-left: 16px; color: var(--accent); text-decoration: none; }
footer { margin-top: 36px; padding-top: 12px; border-top: 1px solid var(--line); }
code { font-size: 12px; }
.muted, .notes, th { color: var(--muted); }
.notes { font-size: 12px; }
.label { margin-top: 14px; padding: 9px 12px; border-radius: 6px; background: var(--warn-soft); color: var(--warn); }
.card { margin: 10px 0; border: 1px solid var(--line); border-radius: 10px; background: var(--surface); }
.scroll { overflow-x: auto; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); gap: 0 14px; align-items: start; }
.pair .card { padding: 14px; }
table { width: 100%; border-collapse: collapse; font-size: 12.5px; }
th, td { padding: 6px 8px; text-align: left; overflow-wrap: normal; unicode-bidi: isolate; }
th { font-weight: 500; }
tbody td { border-top: 1px solid var(--line); }
.apart td { border-top-color: var(--rule); }
.number { text-align: right; }
td.number { white-space: nowrap; }
input, select, button { max-width: 100%; padding: 4px 9px; border: 1px solid var(--rule); border-radius: 6px;
  background: var(--surface); color: inherit; font: inherit; }
input { width: 280px; }
button, summary, .mark { cursor: pointer; }
.legend { gap: 4px; }
.legend button { border-color: var(--line); font-size: 12px; }
.legend [aria-pressed="false"] { color: var(--muted); border-style: dashed; }
.legend [aria-pressed="false"] .dot { opacity: 0.25; }
svg { display: block; width: 100%; }
svg text { fill: var(--muted); font-size: 11.5px; }
line { fill: none; }
.grid { stroke: var(--line); }
.guide { stroke: var(--rule); stroke-dasharray: 4 3; }
.ink { stroke: currentColor; stroke-width: 1.6; fill: none; }
.band { stroke: currentColor; opacity: 0.35; }
circle { fill: currentColor; }
.reach { fill: transparent; }
.mark:hover .reach, .mark:focus .reach { fill: currentColor; opacity: 0.14; }
.readout { min-height: 3em; margin-bottom: 0; font-size: 12px; }
.dot { display: inline-block; width: 8px; height: 8px; margin-right: 6px; border-radius: 50%; background: currentColor; }
.c0 { color: #1f7fc4; } .c1 { color: #e69f00; } .c2 { color: #009e73; } .c3 { color: #cc79a7; }
.c4 { color: #d55e00; } .c5 { color: #56b4e9; } .c6 { color: #8a68d6; } .c7 { color: #99992e; }
.market { color: #8a8f9b; }
details + details { border-top: 1px solid var(--line); }
summary { padding: 8px 14px; }
summary .muted { float: right; margin-left: 14px; }
details > div { padding: 0 14px 12px; }
.reasons { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); gap: 0 20px; }
.reasons p, .rule { white-space: pre-wrap; }
@page { margin: 14mm; }
@media print {
  body { padding: 0; background: none; font-size: 11px; print-color-adjust: exact; }
  nav, input, button, .hint, .legend [aria-pressed="false"] { display: none; }
  .legend [aria-pressed="true"] { display: inline-block; padding: 0 4px; border: 0; font-size: 8.5px; }
  h3 { font-size: 11px; }
  select { appearance: none; padding: 0; border: 0; }
  h2 { margin-top: 20px; }
  h2, h3, summary { break-after: avoid; }
  #charts, tr, .reasons > div { break-inside: avoid; }
  .pair { grid-template-columns: 1fr 1fr; }
  .scroll { overflow: visible; }
  table, .notes, .readout, code { font-size: 8.5px; }
  th, td { padding: 4px; }
  summary { padding: 3px 10px; }
}
`;
