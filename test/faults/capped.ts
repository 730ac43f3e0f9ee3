// Imports files under whatever cap on memory Node was given, and prints each refusal: node capped.ts DIRECTORY FILE...

import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import { runImport } from '../../electron/questions/imports/import-file.ts';
import { mergeBundle } from '../../electron/sharing/bundles/merge.ts';
import { withScratch } from '../../electron/sharing/bundles/scratch.ts';

const [directory, ...paths] = process.argv.slice(2);
const deps = openWorkspace(directory!);
const quiet = () => {};

async function problemsOf(path: string) {
  if (!path.endsWith('.reckoner')) return (await runImport(deps, { path }, quiet)).problems;
  const merged = await withScratch((scratch) => mergeBundle(deps, { path, scratch, isPreview: false }, quiet));
  return merged.verification.problems;
}

for (const path of paths) {
  const refusal = await problemsOf(path).then(([first]) => first?.message, String);
  console.log(JSON.stringify({ refusal, peakMib: process.resourceUsage().maxRSS / 1024 }));
}
