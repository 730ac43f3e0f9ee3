import { required, UserError } from '../../../shared/model/errors.ts';
import { armOfRepeat } from '../../../shared/model/experiment.ts';
import { shape as challengeShape } from '../../../shared/shapes/index.ts';
import { readEntry, readHead } from '../../ledger/entries.ts';
import { getEvent } from '../../ledger/queries/events.ts';
import { designsOf, type Registration } from '../../ledger/queries/experiments.ts';
import type { RoundRow } from '../../ledger/queries/rounds.ts';
import { findVariant } from '../../ledger/queries/variants.ts';
import type { Reader } from '../../ledger/sql.ts';
import { roundNamed } from '../jobs/rounds.ts';

/** One forecaster version, asked with one prompt and one context mode. */
interface RegisteredArm {
  /** Such as `agent`, or `agent/short/none` where prompts and contexts vary. Comparisons name it so. */
  name: string;
  forecaster: string;
  /** Its name in the workspace. Null for an agent that brings its own. */
  prompt: string | null;
  mode: Registration['arms'][number]['mode'];
  /** For each repeat, the seq of the variant that holds its answers and calls. Undefined until it has any. */
  variants: (number | undefined)[];
}

/** An experiment that is no study, as the ledger has it. */
export interface Registered {
  name: string;
  /** Its latest design, with the comparisons and the gate. */
  registration: Registration;
  /** How many comparisons all of its designs have had, each of which was a try. */
  tried: number;
  arms: RegisteredArm[];
  /** One round of each event. An arm's answers to other rounds are no part of the experiment. */
  sample: RoundRow[];
  /** Of its challenges. Undefined for yes/no markets. */
  shape: (typeof challengeShape.options)[number] | undefined;
}

/** By what they compare, whatever the arms are called. */
function comparisonsIn({ arms, comparisons }: Registration): string[] {
  const asked = new Map(arms.map(({ name, forecaster, prompt, mode }) => [name, [forecaster, prompt, mode].join()]));
  return comparisons.map(({ candidate, baseline }) =>
    [candidate, baseline]
      .map((name) => asked.get(name) ?? name)
      .sort()
      .join(' '),
  );
}

export function readRegistered(db: Reader, name: string): Registered {
  const { author } = readHead(db);
  const own = designsOf(db, author).map(({ body }) => body);
  const designs = own.filter((one) => one.name === name);
  const registration = designs.at(-1);
  if (!registration) {
    const hint = own.length > 0 ? ` It has: ${[...new Set(own.map((one) => one.name))].join(', ')}.` : '';
    throw new UserError(`This workspace has no experiment "${name}".${hint}`);
  }
  const sample = registration.rounds.map((id) => roundNamed(db, id));
  const shape = challengeShape.safeParse(getEvent(db, required(sample[0], 'round').event).shape).data;
  const arms = registration.arms.map(({ mode, repeats, ...arm }): RegisteredArm => {
    const forecaster = readEntry(db, arm.forecaster, 'forecaster');
    const prompt = arm.prompt === undefined ? null : readEntry(db, arm.prompt, 'prompt');
    const key = { forecaster: forecaster.seq, prompt: prompt?.seq ?? null, mode: mode ?? null };
    const variants = Array.from({ length: repeats }, (_, at) => {
      const apart = armOfRepeat(at + 1, shape !== undefined);
      return findVariant(db, { ...key, study: apart?.study, armName: apart?.name });
    });
    return { name: arm.name, forecaster: forecaster.body.name, prompt: prompt?.body.name ?? null, mode, variants };
  });
  return { name, registration, tried: new Set(designs.flatMap(comparisonsIn)).size, arms, sample, shape };
}
