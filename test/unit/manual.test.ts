import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CommandUnknownOpts as Command } from '@commander-js/extra-typings';
import { expect, test } from 'vitest';
import { loadProgram } from '../../electron/cli/program.ts';
import manifest from '../../package.json' with { type: 'json' };

const ROOT = join(import.meta.dirname, '../..');
const PAGES = globSync(['README.md', 'docs/*.md'], { cwd: ROOT });
const program = await loadProgram();

/** The commands that a line names, from the program down. */
function commandsIn([word, ...rest]: string[], command: Command): Command[] {
  const next = command.commands.find((one) => one.name() === word);
  return [command, ...(next ? commandsIn(rest, next) : [])];
}

test.for(PAGES)('%s shows only commands, options, scripts and links that exist', (page) => {
  const text = readFileSync(join(ROOT, page), 'utf8');
  for (const [, line] of text.matchAll(/(?:^\s*(?:\$ )?|`)reckoner ([a-z][^`#\n]*)/gm)) {
    const commands = commandsIn(line!.trim().split(/\s+/), program);
    if (!line!.startsWith('help')) expect(commands.length, line).toBeGreaterThan(1);
    const known = commands.flatMap(({ options }) => options.map(({ long }) => long));
    for (const [flag] of line!.matchAll(/--[a-z-]+/g)) expect([...known, '--help'], line).toContain(flag);
  }
  for (const [, script] of text.matchAll(/npm run (?:-s )?([\w:]+)/g))
    expect(manifest.scripts).toHaveProperty([script!]);
  const links = Array.from(text.matchAll(/\]\((?!https?:)([^)#]+)/g), ([, link]) => link!);
  expect(links.filter((link) => !existsSync(join(ROOT, dirname(page), link)))).toEqual([]);
});
