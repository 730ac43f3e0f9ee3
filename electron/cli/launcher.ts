#!/usr/bin/env node
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** better-sqlite3 crashes Node 20 outright, so nothing else may load before this check. */
const NODE_MAJOR = 24;

function bundledNode(): string | undefined {
  try {
    const manifest = createRequire(import.meta.url).resolve('node/package.json');
    return ['node', 'node.exe'].map((name) => join(dirname(manifest), 'bin', name)).find(existsSync);
  } catch {
    return undefined;
  }
}

function handOver(): void {
  const node = bundledNode();
  if (!node) {
    process.stderr.write(
      `error: Reckoner needs Node ${NODE_MAJOR}. This is ${process.version}, and its own copy is not installed.\n`,
    );
    process.exit(1);
  }
  const child = spawn(node, process.argv.slice(1), { stdio: 'inherit' });
  // A terminal sends Ctrl-C to both processes, and a supervisor to this one alone. The child takes either as one request.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  child.once('exit', (code) => process.exit(code ?? 1));
}

if (Number.parseInt(process.versions.node, 10) >= NODE_MAJOR) void import('./main.ts');
else handOver();
