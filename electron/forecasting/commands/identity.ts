import { hash } from 'node:crypto';
import { readFileSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, resolve } from 'node:path';
import type { Launch } from '../../../shared/contract/forecasters.ts';
import type { ModelSettings } from '../../../shared/model/forecaster.ts';

type Identity = Pick<ModelSettings, 'command' | 'files'>;

/** A word of a shell's line, or either side of an `=`. */
const WORD = /"([^"]*)"|'([^']*)'|((?:\\ |[^\s"'=;&|<>()])+)/g;
/** Weights and corpora are known by their size and time, as reading them would hold up every job. */
const LARGEST_READ = 256 * 2 ** 20;

const digests = new Map<string, { stamp: string; digest: string }>();

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function textOf([, double, single, bare = '']: (string | undefined)[]): string {
  return (double ?? single ?? bare.replaceAll('\\ ', ' ')).replace(/^(~|\$HOME)(?=\/)/, homedir);
}

export function wordsOf(line: string): string[] {
  return Array.from(line.matchAll(WORD), textOf);
}

/** Those that the line names by a path, or as a module of Python's. A program that PATH finds is not one of them. */
export function namedFiles({ line, folder }: Launch): string[] {
  const words = wordsOf(line);
  const folders = [folder, ...words.filter((_, at) => words[at - 1] === 'cd').map((word) => resolve(folder, word))];
  const names = words.flatMap((word, at) => {
    const module = word.replaceAll('.', '/');
    return words[at - 1] === '-m' ? [`${module}.py`, `${module}/__main__.py`] : word;
  });
  const paths = names.flatMap((name) => folders.map((one) => resolve(one, name)));
  return [...new Set(paths)].filter((path) => statOf(path)?.isFile());
}

function digestOf(file: string): string {
  const { size, mtimeMs, ctimeMs } = statSync(file);
  if (size > LARGEST_READ) return `${size} ${mtimeMs}`;
  const stamp = `${size} ${mtimeMs} ${ctimeMs}`;
  const known = digests.get(file);
  // A script is read each time, as two edits may share a time. An interpreter is too large for that.
  if (known?.stamp === stamp && size > 2 ** 20) return known.digest;
  const digest = hash('sha256', readFileSync(file));
  digests.set(file, { stamp, digest });
  return digest;
}

/** What the ledger says of a command: its line without this machine's folders, and a hash of the files that it names. */
export function identityOf(launch: Launch): Identity {
  const files = namedFiles(launch);
  const command = launch.line.replace(WORD, (...match: string[]) => {
    const word = textOf(match);
    if (!isAbsolute(word) || word.startsWith('/dev/')) return match[0] ?? '';
    return `…/${word === homedir() ? '' : basename(word)}`;
  });
  return { command, files: files.length > 0 ? hash('sha256', files.map(digestOf).join()) : undefined };
}

export function isSameProgram(one: Identity, other: Identity): boolean {
  return one.command === other.command && one.files === other.files;
}
