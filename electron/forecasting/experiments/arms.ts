import { askedMode } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import { FORM_TEMPLATES } from '../prompts/built-in.ts';
import type { Prompt } from '../prompts/versions.ts';
import { type Form } from '../replies/forms.ts';
import type { Way } from '../runs/plan.ts';
import type { Design } from './design.ts';

/** What a context or elicitation study asks, works out and compares. Arms are known by their names. */
export interface Arms {
  asked: (Way & { arm: NonNullable<Way['arm']> })[];
  /** Each is the mean of other arms, on the markets that all of them answered. */
  means: { name: string; members: string[] }[];
  /** The first minus the second. */
  comparisons: [string, string][];
}

const CONTEXT_ARMS = {
  both: 'Both',
  market: 'Prices only',
  sources: 'Sources only',
  none: 'Neither',
};
const ASKED_FOR_NO = 'Asked for NO';

function contextArms({ name: study, prompts }: Design): Arms {
  const prompt = required(prompts[0], 'prompt');
  const { both, market, sources, none } = CONTEXT_ARMS;
  return {
    asked: askedMode.options.map((mode) => ({ mode, prompt, arm: { study, name: CONTEXT_ARMS[mode] } })),
    means: [],
    comparisons: [
      [both, market],
      [sources, none],
      [both, sources],
      [market, none],
      [both, none],
    ],
  };
}

function promptFor(form: Form, name: string): Prompt {
  return { seq: null, id: form, name, version: 1, template: FORM_TEMPLATES[form], savedAt: null };
}

export function armsOf(design: Design): Arms {
  const { name: study, definition, prompts } = design;
  if (definition.kind !== 'elicitation') return contextArms(design);
  const { mode, bothWays, votes } = definition;
  const asked: Arms['asked'] = prompts.map((prompt) => ({
    mode,
    prompt,
    arm: { study, name: `${prompt.name} v${prompt.version}` },
  }));
  const worded = asked.map(({ arm }) => arm.name);
  const reference = required(worded[0], 'prompt');
  const means = worded.length > 1 ? [{ name: 'Mean of prompts', members: worded }] : [];
  if (bothWays) {
    asked.push({ mode, form: 'no', prompt: promptFor('no', ASKED_FOR_NO), arm: { study, name: ASKED_FOR_NO } });
    means.push({ name: 'Both ways', members: [reference, ASKED_FOR_NO] });
  }
  if (votes > 0) {
    const name = `Share of ${votes} votes`;
    asked.push({ mode, form: 'vote', samples: votes, prompt: promptFor('vote', 'Vote'), arm: { study, name } });
  }
  const others = [...asked.slice(1).map(({ arm }) => arm), ...means];
  return { asked, means, comparisons: others.map(({ name }) => [name, reference]) };
}
