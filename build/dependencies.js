// Plain JavaScript, because it runs on the system's Node before Node 24 has been installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const STAMP = 'node_modules/.lock-hash';
const wanted = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== wanted) {
  process.stderr.write('Installing npm packages.\n');
  // `npm ci` would delete the very Node that runs this, so it serves only a fresh clone.
  const verb = existsSync('node_modules/node') ? 'install --no-save' : 'ci';
  // Its output goes to stderr, because `npm run -s reckoner` keeps stdout for results.
  const { status } = spawnSync(`npm ${verb} --include=dev --loglevel=error`, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(STAMP, wanted);
}
