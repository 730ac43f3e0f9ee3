import type { FileText } from '../../../shared/contract/experiments.ts';
import type { StudyDefinition, StudyDraft } from '../../../shared/contract/studies.ts';
import { askedMode } from '../../../shared/model/common.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { abilitiesOf } from '../../../shared/model/forecaster.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { readVariants } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { requireKnown } from '../../scoring/table/load.ts';
import type { Model } from '../calls/model.ts';
import { getActiveModel } from '../forecasters/configured.ts';
import { FORM_TEMPLATES } from '../prompts/built-in.ts';
import { activePrompt, type Prompt, promptFor, promptMeant, shippedPrompt } from '../prompts/versions.ts';
import type { Form } from '../replies/forms.ts';
import type { Way } from '../runs/plan.ts';
import type { Definition } from './grid-design.ts';
import { at, FileError } from './mistake.ts';
import { CHALLENGE_PROMPTS, MARKET_PROMPTS } from './rewordings.ts';
import { type Drawn, drawSample } from './sample.ts';

/** A definition with all that it left open made definite. */
export interface Design<Defined extends Definition = StudyDefinition> {
  name: string;
  definition: Defined;
  sample: Drawn[];
  /** The first is the one that the others are compared with. */
  prompts: Prompt[];
  /** The versions that its file means. Without them, each forecaster's current one is asked. */
  models?: Model[];
}
export type AnyDesign = Design<Definition>;

/** What the `study` commands or a file ask for. */
export interface Draft extends Omit<StudyDraft, 'definition'> {
  definition: Definition;
  /** A file's forecasters and prompts, saved or not yet. */
  given?: { models: Model[]; prompts: Prompt[] };
  /** As it was shown. */
  sample?: Drawn[];
  file?: FileText;
}

export function modelIn(ledger: Ledger, models: Model[] | undefined, name: string): Model {
  return models?.find((model) => model.name === name) ?? getActiveModel(ledger, name);
}

/** Whether it asks for forecasts. The other kinds ask for assessments. */
export function hasArms({ kind }: StudyDefinition): boolean {
  return kind === 'context' || kind === 'elicitation';
}

/** The models that a study calls. */
export function calledIn(definition: Definition): string[] {
  return 'judge' in definition ? [definition.judge] : definition.forecasters;
}

function promptsOf(db: Reader, definition: Definition, given?: Prompt[]): Prompt[] {
  const meant = (prompt: Prompt): Prompt => promptFor(db, prompt, { shape: definition.shape ?? 'markets' });
  if (definition.kind === 'grid') return required(given, 'prompts').map(meant);
  if (definition.kind === 'context') return [activePrompt(db)];
  if (definition.kind !== 'elicitation') return [];
  const { shape, rewordings, prompts, bothWays, votes } = definition;
  if (shape && (bothWays || votes > 0)) {
    const way = bothWays ? 'Asking both ways' : 'Voting';
    throw new FileError(
      [bothWays ? 'bothWays' : 'votes'],
      `${way} is for yes/no markets. Leave it out of a study of ${shape} challenges.`,
    );
  }
  const shipped = (shape ? CHALLENGE_PROMPTS : MARKET_PROMPTS).slice(0, rewordings ? undefined : 1);
  const all = [
    ...shipped.map(({ name, template }) => shippedPrompt(db, name, template)),
    ...(given ?? prompts.map((name) => promptMeant(db, name))).map(meant),
  ];
  const distinct = [...new Map(all.map((prompt) => [prompt.id, prompt])).values()];
  if (distinct.length > 1 || bothWays || votes > 0) return distinct;
  throw new UserError(`There is nothing to compare. Add prompts${shape ? '' : ', asking both ways or votes'}.`);
}

function checkForecasters(ledger: Ledger, definition: StudyDefinition, models?: Model[]): void {
  const agent = calledIn(definition)
    .map((name) => modelIn(ledger, models, name))
    .find((model) => !abilitiesOf(model.settings).takesPrompt);
  if (agent && definition.kind !== 'context') {
    throw new FileError(
      'judge' in definition ? ['judge'] : ['forecasters', agent.name],
      `"${agent.name}" is an agent with its own prompt, so it can take part in a context study only.`,
    );
  }
  if (!('judge' in definition)) return;
  const known = ledger.db.all<{ name: string }>('SELECT name FROM forecasters').map(({ name }) => name);
  const shown = readVariants(ledger.db).map(({ displayName }) => displayName);
  requireKnown('forecaster', definition.forecasters, [...known, ...shown]);
  if (definition.kind === 'judge' && definition.forecasters.includes(definition.judge)) {
    throw new UserError(`"${definition.judge}" cannot judge its own rationales. Choose another model as the judge.`);
  }
}

/** Call it inside a transaction. */
export function designOf(ledger: Ledger, name: string, { definition, given, sample }: Draft): AnyDesign {
  const models = given?.models;
  if (definition.kind !== 'grid') at(['forecasters'], () => checkForecasters(ledger, definition, models));
  if (definition.kind === 'recall' && definition.shape) {
    const message = `A recall study asks how markets resolved, so it cannot take ${definition.shape} challenges.`;
    throw new FileError(['events', 'shape'], message);
  }
  const prompts = at(['study'], () => promptsOf(ledger.db, definition, given?.prompts));
  return { name, definition, prompts, models, sample: sample ?? drawSample(ledger.db, definition, ledger.now()) };
}

/** What a context or elicitation study asks, works out and compares. Arms are known by their names. */
export interface Arms {
  asked: (Way & { arm: NonNullable<Way['arm']> })[];
  /** Each is the mean of other arms, on the markets that all of them answered. */
  means: { name: string; members: string[] }[];
  /** The first minus the second. */
  comparisons: [string, string][];
}

const ASKED_FOR_NO = 'Asked for NO';

function contextArms({ name: study, definition, prompts }: Design): Arms {
  const prompt = required(prompts[0], 'prompt');
  // A challenge's recent values stand where a market has prices.
  const market = definition.shape ? 'Values only' : 'Prices only';
  const names = { both: 'Both', market, sources: 'Sources only', none: 'Neither' };
  const { both, sources, none } = names;
  return {
    asked: askedMode.options.map((mode) => ({ mode, prompt, arm: { study, name: names[mode] } })),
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

function formPrompt(form: Form, name: string): Prompt {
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
    asked.push({ mode, form: 'no', prompt: formPrompt('no', ASKED_FOR_NO), arm: { study, name: ASKED_FOR_NO } });
    means.push({ name: 'Both ways', members: [reference, ASKED_FOR_NO] });
  }
  if (votes > 0) {
    const name = `Share of ${votes} votes`;
    asked.push({ mode, form: 'vote', samples: votes, prompt: formPrompt('vote', 'Vote'), arm: { study, name } });
  }
  const others = [...asked.slice(1).map(({ arm }) => arm), ...means];
  return { asked, means, comparisons: others.map(({ name }) => [name, reference]) };
}
