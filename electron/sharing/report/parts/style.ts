/** The page's policy names this text by its hash, so nothing on the page may carry a style attribute. */
export const STYLE = `
:root { color-scheme: light dark;
  --page: #fafaf8; --surface: #fff; --line: #e6e5e0; --rule: #b9b8b1; --ink: #1b1d22; --muted: #5b5f69;
  --accent: #2f4699; --warn: #815400; --warn-soft: #fcf1d8; --good: #17693c; --bad: #b3261e; }
@media screen and (prefers-color-scheme: dark) { :root {
  --page: #14161a; --surface: #1b1e23; --line: #2a2e35; --rule: #565c68; --ink: #e9eaee; --muted: #a4a9b5;
  --accent: #9db1f7; --warn: #eec169; --warn-soft: #362b12; --good: #7fd3a0; --bad: #ffa49c; } }
* { box-sizing: border-box; }
body { max-width: 1180px; margin: 0 auto; padding: 28px clamp(12px, 3vw, 24px); background: var(--page); color: var(--ink);
  font: 13.5px/1.5 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
header, nav { display: flex; flex-wrap: wrap; gap: 6px 16px; align-items: center; }
header { justify-content: space-between; }
h1 { margin: 0; font-size: 22px; letter-spacing: -0.01em; }
h2 { margin: 32px 0 8px; font-size: 16px; }
h3, h4 { margin: 14px 0 4px; font-size: 1em; }
p, ul { margin: 6px 0; }
ul { padding-left: 18px; }
a { color: var(--accent); text-decoration: none; }
footer { margin-top: 36px; padding-top: 12px; border-top: 1px solid var(--line); }
code, .notes { font-size: 12px; }
.muted, .aside, .notes, th, small { color: var(--muted); }
.label { margin-top: 14px; padding: 9px 12px; border-radius: 6px; background: var(--warn-soft); color: var(--warn); }
.card { margin: 10px 0; border: 1px solid var(--line); border-radius: 10px; background: var(--surface); }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12.5px; }
th, td { padding: 6px 8px; text-align: left; vertical-align: top; overflow-wrap: normal; unicode-bidi: isolate; }
th { font-weight: 500; }
td { border-top: 1px solid var(--line); }
.apart td { border-top-color: var(--rule); }
.number, .figures tr > * + * { text-align: right; }
td.number, .figures td { white-space: nowrap; }
small { display: block; font-size: 0.88em; }
select { max-width: 100%; padding: 4px 9px; border: 1px solid var(--rule); border-radius: 6px;
  background: var(--surface); color: inherit; font: inherit; }
.charts, .diagrams, .reasons { display: grid; gap: 10px 14px; margin: 10px 0; align-items: start; }
.charts { grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); }
.diagrams { grid-template-columns: repeat(auto-fill, minmax(clamp(150px, 40%, 210px), 1fr)); }
.reasons { grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); }
figure.card { margin: 0; padding: 10px 12px; }
figcaption { margin-bottom: 6px; }
.intervals { display: grid; grid-template-columns: fit-content(32%) minmax(0, 1fr) auto; gap: 0 16px; align-items: center; font-size: 12px; }
.intervals svg { height: 0; min-height: max(24px, 100%); }
.intervals span { text-align: right; }
.axis { grid-column: 2; }
svg { display: block; width: 100%; overflow: visible; }
text { fill: var(--muted); font-size: 11px; text-anchor: middle; }
.end { text-anchor: end; }
.grid { stroke: var(--line); }
.guide { stroke: var(--muted); stroke-dasharray: 3 3; }
.ink { stroke: var(--colour); stroke-width: 1.6; fill: none; }
.band { stroke: var(--colour); stroke-width: 3; opacity: 0.35; }
circle { fill: var(--colour); }
.name::before { content: ""; display: inline-block; width: 8px; height: 8px; margin-inline-end: 6px; border-radius: 50%; background: var(--colour); }
.c0 { --colour: #1f7fc4; } .c1 { --colour: #e69f00; } .c2 { --colour: #009e73; } .c3 { --colour: #cc79a7; }
.c4 { --colour: #d55e00; } .c5 { --colour: #56b4e9; } .c6 { --colour: #8a68d6; } .c7 { --colour: #99992e; }
.market { --colour: #8a8f9b; }
.better { color: var(--good); font-weight: 600; }
.worse { color: var(--bad); }
summary { cursor: pointer; }
.questions details + details { border-top: 1px solid var(--line); }
.questions summary { display: flow-root list-item; padding: 8px 14px; }
.questions summary .muted { float: right; margin-left: 14px; }
.aside { margin: 0 10px 0 4px; }
#verdicts .reasons { margin: 0; gap: 0 14px; }
#verdicts h4 { margin-top: 6px; }
.questions summary b { display: inline-block; font-weight: 600; }
.questions details > div { padding: 0 14px 12px; }
@media screen and (max-width: 640px) {
  .stacked thead { display: none; }
  .stacked tr { display: grid; grid-template-columns: repeat(auto-fill, minmax(100px, 1fr)); padding: 6px 2px; }
  .stacked tr + tr { border-top: 1px solid var(--rule); }
  .stacked td { padding: 3px 8px; border: 0; text-align: left; white-space: normal; overflow-wrap: anywhere; }
  .stacked td::before { content: attr(data-header); display: block; color: var(--muted); font-size: 11px; font-weight: 400; }
  .stacked [data-header="Forecaster"] { order: -1; grid-column: 1 / -1; font-size: 14px; font-weight: 600; }
  .stacked [data-header="Verdict"] { order: 1; grid-column: 1 / -1; }
  .stacked [data-header="Forecaster"]::before { content: none; }
}
@page { margin: 14mm; }
@media print {
  body { padding: 0; background: none; font-size: 11px; print-color-adjust: exact; }
  nav { display: none; }
  h2, h3, summary { break-after: avoid; }
  figure, tr, .reasons > div { break-inside: avoid; }
  .charts { grid-template-columns: 1fr 1fr; }
  .scroll { overflow: visible; }
  table, .notes, .intervals, code { font-size: 8.5px; }
  th, td { padding: 4px; }
  .questions summary { padding: 3px 10px; }
}
`;

/** How many of `.c0`, `.c1` and so on there are. */
export const COLOURS = 8;
