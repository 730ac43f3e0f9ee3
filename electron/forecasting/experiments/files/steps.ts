import type { FileOutline } from '../../../../shared/contract/experiments.ts';
import type { Place } from '../../../../shared/presentation/experiment-files/read.ts';
import type { Ledger } from '../../../ledger/ledger.ts';
import { designsOf } from '../../../ledger/queries/experiments.ts';
import type { Dependencies } from '../../../platform/dependencies.ts';
import { pairsAmong } from '../../../scoring/verdicts/family.ts';
import type { RunOrder } from '../../runs/plan.ts';
import { type AnyDesign, type Draft, hasArms } from '../design.ts';
import { placed } from '../mistake.ts';
import { orderOf, warningsOf } from '../order.ts';
import { isRegistered, registrationFor } from '../register.ts';
import type { Drawn } from '../sample.ts';
import { sensitivityOf } from '../sensitivity.ts';
import { designFor, saveDesign } from '../store.ts';

export interface Drafted {
  order: RunOrder;
  sample: Drawn[];
  outline: FileOutline;
  warnings: string[];
}

/** About what the judge will count, once every arm has answered. */
function triesFor({ db, author }: Ledger, { definition }: AnyDesign, arms: number, isNew: boolean): number {
  if (definition.kind !== 'grid')
    return definition.forecasters.length * pairsAmong(arms / definition.forecasters.length);
  const rows = db.all('SELECT 1 FROM variants WHERE signer = ?', author).length;
  const own = arms * definition.repeats;
  const family = Math.max(own, rows + (isNew ? own : 0));
  return 2 * (definition.comparisons.every(({ baseline }) => baseline === 'market') ? family : pairsAmong(family));
}

function draw(ledger: Ledger, draft: Draft): Drafted {
  const { db, author } = ledger;
  const { design } = designFor(ledger, draft);
  const { name, definition, sample } = design;
  const registration = registrationFor(ledger, design);
  const { arms, comparisons, gate = [], study = null } = registration;
  const hasEarlier = designsOf(db, author).some(({ body }) => body.name === name);
  const isEdited = hasEarlier && !isRegistered(ledger, registration);
  const tries = triesFor(ledger, design, arms.length, !hasEarlier);
  const isScored = definition.kind === 'grid' || hasArms(definition);
  return {
    order: orderOf(ledger, design, draft.maxCostUsd ?? null),
    sample,
    outline: {
      name,
      study,
      sampled: sample.length,
      arms: [...new Set(arms.map((arm) => arm.name))],
      repeats: arms[0]?.repeats ?? 1,
      comparisons,
      gate,
      sensitivity: isScored ? sensitivityOf(db, { sample, tries, gates: gate.length }) : null,
    },
    warnings: [
      ...(isEdited ? [`This is a new design of "${name}". The earlier ones stay on record, and count as tries.`] : []),
      ...warningsOf(ledger, design),
    ],
  };
}

/** A refusal comes back as data, since its place would not leave a worker. */
export function drawDraft({ ledger }: Dependencies, draft: Draft): Drafted | { place: Place; message: string } {
  try {
    return ledger.read(() => draw(ledger, draft));
  } catch (error) {
    const { place, message } = placed([], error);
    return { place, message };
  }
}

export async function registerDraft({ ledger }: Dependencies, draft: Draft): Promise<RunOrder> {
  const design = await saveDesign(ledger, draft);
  return ledger.read(() => orderOf(ledger, design, draft.maxCostUsd ?? null));
}
