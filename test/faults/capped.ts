// Imports files under whatever cap on memory Node was given, and prints each refusal: node capped.ts DIRECTORY FILE...
import { mergeBundle } from '../../electron/bundles/merge.ts';
import { withScratch } from '../../electron/bundles/scratch.ts';
import { runImport } from '../../electron/imports/import-file.ts';
import { openWorkspace } from '../../electron/workspace/open.ts';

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
