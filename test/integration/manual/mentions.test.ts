import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CommandUnknownOpts as Command } from '@commander-js/extra-typings';
import { expect, test } from 'vitest';
import { loadProgram } from '../../../electron/cli/program.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { ALL_PAGES, blocksIn, proseIn, readPage, ROOT } from './pages.ts';

const program: Command = await loadProgram();

const isPlaceholder = (word: string) => /^([A-Z][A-Z_]*|…)$/.test(word);

/** Each `reckoner …` in code, as its words. A usage line's brackets and dots are dropped, and a quoted text is one word. */
function mentionsIn(text: string) {
  // What a receipt's signature begins with is no command.
  const prose = proseIn(text).replace('`reckoner receipt v1`', '');
  const lines = [
    ...blocksIn(text).flatMap(({ code }) => code.replace(/\n +(?=\[|--)/g, ' ').split('\n')),
    ...(prose.match(/(?<=^ {4,})(\$ )?reckoner .*/gm) ?? []),
    ...Array.from(prose.matchAll(/`([^`]+)`/g), ([, span]) => span!.replaceAll('\n', ' ').replaceAll('\\|', '|')),
  ];
  return lines.flatMap((line) => {
    const plain = line.replace(/"[^"]*"|'[^']*'/g, 'TEXT').replace(/[[\]]|\.\.\./g, '');
    const mentions = plain.matchAll(/(?:^ *|\$ |\$\(|npx |&& |run -s )reckoner (?:--(?: |$))?(.*?)(?= [#>|&]|\)|$)/g);
    return Array.from(mentions, ([, words]) => words!.match(/\S+/g) ?? []);
  });
}

function unknownChoices(word: string, choices: readonly string[] | undefined) {
  return choices ? word.split('|').filter((one) => !isPlaceholder(one) && !choices.includes(one)) : [];
}

/** The words that the command does not take. A mention may leave out what the command requires. */
function unknownIn([word, ...rest]: string[], command = program, place = 0): string[] {
  if (word === undefined) return [];
  if (word === '--help' || (word === 'help' && command.commands.length > 0)) return unknownIn(rest, command);
  if (word.startsWith('--')) {
    const options = (one: Command | null): Command['options'] => (one ? [...one.options, ...options(one.parent)] : []);
    const option = options(command).find(({ long }) => long === word);
    if (!option) return [word];
    const most = option.variadic ? rest.length : Number(option.required || option.optional);
    const values = rest
      .slice(
        0,
        [...rest, '--'].findIndex((one) => one.startsWith('--')),
      )
      .slice(0, most);
    const unknown = values.flatMap((value) => unknownChoices(value, option.argChoices));
    return [...unknown, ...unknownIn(rest.slice(values.length), command, place)];
  }
  if (command.commands.length > 0) {
    if (isPlaceholder(word)) return [];
    return word.split('|').flatMap((name) => {
      const next = command.commands.find((one) => [one.name(), ...one.aliases()].includes(name));
      return next ? unknownIn(rest, next) : [name];
    });
  }
  const argument = command.registeredArguments[place];
  if (!argument) return ['…', 'OPTIONS', 'FILTERS'].includes(word) ? [] : [word];
  return [
    ...unknownChoices(word, argument.argChoices),
    ...unknownIn(rest, command, place + Number(!argument.variadic)),
  ];
}

function mistakesIn(text: string) {
  return mentionsIn(text).flatMap((words) => unknownIn(words).map((word) => `${word} in: ${words.join(' ')}`));
}

/** As GitHub names them. */
function anchorsOf(page: string) {
  return Array.from(proseIn(readPage(page)).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function brokenLinksIn(text: string, page: string) {
  return (proseIn(text).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? []).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
}

test.for(ALL_PAGES)('%s names only commands, options, scripts, pages and headings that exist', (page) => {
  const text = readPage(page);
  const scripts = text.match(/(?<=npm run (-s )?)\w[\w:]*/g) ?? [];
  const unknownScripts = scripts.filter((script) => !(script in manifest.scripts));
  expect([...mistakesIn(text), ...unknownScripts, ...brokenLinksIn(text, page)]).toEqual([]);
});

test.for([
  ['Run `reckoner scores`.', 'scores'],
  ['Run `reckoner markets follow LINK`.', 'follow'],
  ['Run `reckoner runs show|stop RUN`.', 'stop'],
  ['Run `reckoner help arenas start`.', 'start'],
  ['Run `reckoner score\n  everything`.', 'everything'],
  ['Run `reckoner analyse luck`.', 'luck'],
  ['    reckoner markets list [--dry-run]', '--dry-run'],
  ['```sh\nreckoner score --json \\\n  --baseline last > scores.json\n```', 'last'],
  ['```sh\nTOKEN=$(reckoner agents create mine)\n```', 'create'],
] as const)('the mistake in %j is found', ([text, word]) => {
  expect(mistakesIn(text)).toEqual([expect.stringMatching(`^${word} in: `)]);
});

test('a link to a missing page or heading is found', () => {
  const text = '[a](start.md#try-the-demo), [b](start.md#nowhere), [c](nowhere.md), [d](#nowhere)';
  expect(brokenLinksIn(text, 'docs/share.md')).toEqual(['start.md#nowhere', 'nowhere.md', '#nowhere']);
});
