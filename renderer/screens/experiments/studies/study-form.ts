import { type StudyDraft, type StudyKind, studyDraft } from '../../../../shared/contract/studies.ts';
import type { ContextMode } from '../../../../shared/model/common.ts';
import { readTyped } from '../../../../shared/presentation/typed-numbers.ts';
import { DEFAULT_SEED } from '../../../../shared/scoring/bootstrap.ts';

export interface StudyForm {
  kind: StudyKind;
  name: string;
  forecasters: string[];
  judge: string;
  events: string;
  seed: string;
  cap: string;
  categories: string[];
  venues: string[];
  status: 'resolved' | 'open';
  mode: ContextMode;
  rewordings: boolean;
  bothWays: boolean;
  prompts: string[];
  votes: string;
}

export const NEW_STUDY: StudyForm = {
  kind: 'context',
  name: '',
  forecasters: [],
  judge: '',
  events: '100',
  seed: String(DEFAULT_SEED),
  cap: '',
  categories: [],
  venues: [],
  status: 'resolved',
  mode: 'both',
  rewordings: true,
  bothWays: true,
  prompts: [],
  votes: '5',
};

const NEEDS: Record<string, string> = {
  forecasters: 'Choose at least one forecaster.',
  judge: 'Choose the judge.',
  events: 'Events must be a whole number from 1 to 5,000.',
  seed: 'The seed must be a whole number.',
  votes: 'Votes must be 0, or a whole number from 2 to 50.',
  maxCostUsd: 'The cap must be a number of dollars.',
  name: 'The name may have up to 80 characters.',
};

/** The draft that a form states, or what it still needs. */
export function readForm(form: StudyForm): { draft: StudyDraft | undefined; needs: string[] } {
  const [events, seed, votes] = [form.events, form.seed, form.votes].map((text) => readTyped(text));
  const { data, error } = studyDraft.safeParse({
    name: form.name.trim() || undefined,
    maxCostUsd: readTyped(form.cap) ?? undefined,
    definition: { ...form, events, seed, votes },
  });
  return { draft: data, needs: error?.issues.map(({ path, message }) => NEEDS[String(path.at(-1))] ?? message) ?? [] };
}
