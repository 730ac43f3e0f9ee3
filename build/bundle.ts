import { hash } from 'node:crypto';
import { chmodSync, existsSync, globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { capture, installedPath, ROOT, say } from './shell.ts';

const SOURCES = [
  '{shared,electron,renderer}/**/*.*',
  'electron.vite.config.ts',
  'build/{chunks,llama,notices,shims,site-script}.ts',
  'package*.json',
];
const STAMP = join(ROOT, 'dist', '.sources-hash');

function sourcesHash(): string {
  const files = globSync(SOURCES, { cwd: ROOT }).sort();
  return hash('sha256', files.map((file) => `${file} ${statSync(join(ROOT, file)).mtimeMs}`).join('\n'));
}

/** Builds `dist/`, unless no source has changed since the last build. */
export function ensureBuilt(): void {
  const sources = sourcesHash();
  const bin = join(ROOT, manifest.bin.reckoner);
  if (existsSync(bin) && existsSync(STAMP) && readFileSync(STAMP, 'utf8') === sources) return;
  say('Building.');
  const { ok, output } = capture(process.execPath, [installedPath('electron-vite/bin/electron-vite.js'), 'build']);
  if (!ok) {
    say(output);
    process.exit(1);
  }
  chmodSync(bin, 0o755);
  writeFileSync(STAMP, sources);
}
