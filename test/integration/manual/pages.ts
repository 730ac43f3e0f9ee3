import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../../..');
export const MANUAL = globSync(['README.md', 'docs/*.md'], { cwd: ROOT }).sort();
export const ALL_PAGES = [...MANUAL, ...globSync(['CHANGELOG.md', 'docs/reference/*.md'], { cwd: ROOT }).sort()];

const FENCED = /^ *```(\w*) ?(.*)\n([^]*?)^ *```$/gm;

export const readPage = (page: string) => readFileSync(join(ROOT, page), 'utf8');

/** The word after a block's language is its `mark`: `server` or `not-run` on a shell block, and else a file's name. */
export function blocksIn(text: string) {
  return Array.from(text.matchAll(FENCED), ([, language, mark, code]) => ({
    language: language!,
    mark: mark!,
    code: code!.replaceAll('\\\n', ' '),
  }));
}

export const proseIn = (text: string) => text.replace(FENCED, '');
