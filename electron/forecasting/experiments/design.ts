import type { StudyDefinition } from '../../../shared/contract/studies.ts';
import { UserError } from '../../../shared/model/errors.ts';
import { abilitiesOf } from '../../../shared/model/forecaster.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Reader } from '../../ledger/sql.ts';
import { requireKnown } from '../../scoring/table/load.ts';
import { getActiveModel } from '../forecasters/configured.ts';
import { BUILT_IN_NAME, BUILT_IN_TEMPLATE } from '../prompts/built-in.ts';
import { activePrompt, allPrompts, type Prompt, shippedPrompt } from '../prompts/versions.ts';
import { REWORDINGS } from './rewordings.ts';
import { type Drawn, drawSample } from './sample.ts';

/** A definition with all that it left open made definite. */
export interface Design {
  name: string;
  definition: StudyDefinition;
  sample: Drawn[];
  /** The first is the one that the others are compared with. */
  prompts: Prompt[];
}

/** The models that a study calls. */
export function calledIn(definition: StudyDefinition): string[] {
  return definition.kind === 'judge' ? [definition.judge] : definition.forecasters;
}

function promptNamed(db: Reader, wanted: string): Prompt {
  const all = allPrompts(db);
  const spell = ({ name, version }: Prompt): string => `${name}@${version}`;
  const prompt = all.findLast((one) => spell(one) === wanted || one.name === wanted);
  if (prompt) return prompt;
  throw new UserError(`This workspace has no prompt "${wanted}". It has: ${all.map(spell).join(', ')}.`);
}

function promptsOf(db: Reader, definition: StudyDefinition): Prompt[] {
  if (definition.kind === 'context') return [activePrompt(db)];
  if (definition.kind !== 'elicitation') return [];
  const { rewordings, prompts, bothWays, votes } = definition;
  const all = [
    shippedPrompt(db, BUILT_IN_NAME, BUILT_IN_TEMPLATE),
    ...(rewordings ? REWORDINGS.map(({ name, template }) => shippedPrompt(db, name, template)) : []),
    ...prompts.map((name) => promptNamed(db, name)),
  ];
  const distinct = [...new Map(all.map((prompt) => [prompt.id, prompt])).values()];
  if (distinct.length > 1 || bothWays || votes > 0) return distinct;
  throw new UserError(
    `There is nothing to compare. Add prompts${definition.shape ? '' : ', asking both ways or votes'}.`,
  );
}

function checkForecasters(ledger: Ledger, definition: StudyDefinition): void {
  const agent = calledIn(definition)
    .map((name) => getActiveModel(ledger, name))
    .find((model) => !abilitiesOf(model.settings).takesPrompt);
  if (agent && definition.kind !== 'context') {
    throw new UserError(
      `"${agent.name}" is an agent with its own prompt, so it can take part in a context study only.`,
    );
  }
  if (definition.kind !== 'judge') return;
  const known = ledger.db.all<{ name: string }>('SELECT name FROM forecasters').map(({ name }) => name);
  requireKnown('forecaster', definition.forecasters, known);
  if (definition.forecasters.includes(definition.judge)) {
    throw new UserError(`"${definition.judge}" cannot judge its own rationales. Choose another model as the judge.`);
  }
}

/** Call it inside a transaction. */
export function designStudy(ledger: Ledger, name: string, definition: StudyDefinition): Design {
  checkForecasters(ledger, definition);
  if (definition.kind === 'recall' && definition.shape)
    throw new UserError('A recall study samples yes/no markets only.');
  const prompts = promptsOf(ledger.db, definition);
  return { name, definition, prompts, sample: drawSample(ledger.db, definition, ledger.now()) };
}
