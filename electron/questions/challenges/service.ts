import { messageOf } from '../../../shared/model/errors.ts';
import { SECOND } from '../../../shared/model/time.ts';
import { resultInWords } from '../../../shared/presentation/challenge-words.ts';
import type { Dependencies } from '../../platform/dependencies.ts';
import { publishRecurring } from './publish.ts';
import { readChallenge } from './read.ts';
import { settleDue } from './settle.ts';

const PASS_EVERY = 5 * SECOND;

interface PassOptions {
  signal: AbortSignal;
  notify: (notice: { title: string; body: string; challenge?: string }) => void;
}

/** Publishes what recurs and settles what is due. Returns what could not be published. */
export async function tendChallenges(deps: Dependencies, { signal, notify }: PassOptions): Promise<string[]> {
  const { errors } = await publishRecurring(deps);
  for (const id of await settleDue(deps, { signal })) {
    const { title, status, settlement } = readChallenge(deps.ledger, id, { role: 'public' });
    notify({
      title: `${status === 'settled' ? 'Settled' : 'Cancelled'}: ${title}`,
      body: resultInWords(settlement),
      challenge: id,
    });
  }
  return errors;
}

export async function serveChallenges(deps: Dependencies, options: PassOptions): Promise<void> {
  const { signal, notify } = options;
  let told: string[] = [];
  while (!signal.aborted) {
    const errors = await tendChallenges(deps, options).catch((error: unknown) =>
      signal.aborted ? [] : [messageOf(error)],
    );
    for (const body of errors) if (!told.includes(body)) notify({ title: 'A challenge is held up', body });
    told = errors;
    await deps.clock.sleep(PASS_EVERY, signal).catch(() => {});
  }
}
