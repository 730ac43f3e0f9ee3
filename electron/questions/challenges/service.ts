import { SECOND } from '../../../shared/model/time.ts';
import { resultInWords } from '../../../shared/presentation/challenge-words.ts';
import { readSetting } from '../../ledger/settings.ts';
import { isAlerted } from '../../ledger/thresholds.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import type { Service, ServiceContext } from '../../platform/scheduler/scheduler.ts';
import { publishRecurring } from './publish.ts';
import { readChallenge } from './read.ts';
import { settleDue } from './settle.ts';
import { CHALLENGE_SETTINGS } from './store.ts';

/** Publishes what recurs and settles what is due. Returns what could not be published. */
export async function tendChallenges(deps: Dependencies, { signal, notify }: ServiceContext): Promise<string[]> {
  const errors = await publishRecurring(deps, readSetting(deps.ledger.db, CHALLENGE_SETTINGS).recurring);
  const settled = await settleDue(deps, { signal });
  for (const id of isAlerted(deps.ledger.db, 'settled') ? settled : []) {
    const { title, status, settlement, askedBy } = readChallenge(deps.ledger, id, { role: 'public' });
    if (askedBy) continue;
    notify({
      title: `${status === 'settled' ? 'Settled' : 'Cancelled'}: ${title}`,
      body: resultInWords(settlement),
      challenge: id,
    });
  }
  return errors;
}

export function challengeService(deps: Dependencies): Service {
  return { heldUp: 'A challenge is held up', everyMs: 5 * SECOND, pass: (context) => tendChallenges(deps, context) };
}
