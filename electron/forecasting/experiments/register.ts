import { required } from '../../../shared/model/errors.ts';
import { idAt } from '../../ledger/entries.ts';
import { canonicalJson } from '../../ledger/hash.ts';
import type { Ledger, Transaction } from '../../ledger/ledger.ts';
import { designsOf, type Registration } from '../../ledger/queries/experiments.ts';
import { getRound } from '../../ledger/queries/rounds.ts';
import { type AnyDesign, armsOf, hasArms, modelIn } from './design.ts';
import { MOST_PAIRED } from './measure.ts';

type Unstamped = Omit<Registration, 'written' | 'file' | 'replaces'>;

function planOf(ledger: Ledger, design: AnyDesign): Omit<Unstamped, 'name' | 'rounds'> {
  const { definition, prompts, models } = design;
  const idOf = (name: string): string => modelIn(ledger, models, 'judge' in definition ? definition.judge : name).id;
  if (definition.kind === 'grid') {
    const { repeats, comparisons, gate } = definition;
    const arms = definition.arms.map(({ name, forecaster, prompt, mode }) => ({
      name,
      forecaster: idOf(forecaster),
      prompt: prompt === null ? undefined : required(prompts[prompt], 'prompt').id,
      mode,
      repeats,
    }));
    return { arms, comparisons, gate };
  }
  const { forecasters, kind: study } = definition;
  if (!hasArms(definition)) {
    return {
      study,
      arms: forecasters.map((name) => ({ name, forecaster: idOf(name), repeats: 1 })),
      // Among many, whom each is compared with follows from the results.
      comparisons: (forecasters.length > MOST_PAIRED ? [] : forecasters).flatMap((candidate, at) =>
        forecasters.slice(at + 1).map((baseline) => ({ candidate, baseline })),
      ),
    };
  }
  const { asked, comparisons } = armsOf({ ...design, definition });
  return {
    study,
    arms: forecasters.flatMap((name) =>
      asked.map(({ arm, mode }) => ({ name: arm.name, forecaster: idOf(name), mode, repeats: 1 })),
    ),
    comparisons: comparisons.map(([candidate, baseline]) => ({ candidate, baseline })),
  };
}

export function registrationFor(ledger: Ledger, design: AnyDesign): Unstamped {
  const rounds = design.sample.map(({ round }) => idAt(ledger.db, getRound(ledger.db, round).entry));
  return { name: design.name, rounds, ...planOf(ledger, design) };
}

/** Whether it is the latest design of its name. A new comment or cap makes no other. */
export function isRegistered({ db, author }: Ledger, registration: Unstamped): boolean {
  const latest = designsOf(db, author).findLast(({ body }) => body.name === registration.name)?.body;
  return (
    canonicalJson({ ...latest, written: undefined, file: undefined, replaces: undefined }) ===
    canonicalJson(registration)
  );
}

/** Puts the sample and the comparisons in the ledger before any is asked, where a verdict or a bundle can read them. */
export function register(tx: Transaction, ledger: Ledger, design: AnyDesign, text?: string): void {
  const registration = registrationFor(ledger, design);
  if (isRegistered(ledger, registration)) return;
  const earlier = designsOf(tx, ledger.author).findLast(({ body }) => body.name === design.name);
  const replaces = earlier && { id: earlier.id, reason: 'Its design was edited' };
  const file = text === undefined ? undefined : tx.putBlob(text, 'private');
  tx.append('experiment', { ...registration, file, replaces, written: ledger.stamp() });
}
