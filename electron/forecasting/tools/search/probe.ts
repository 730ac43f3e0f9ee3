import type { BackEndId, Checked } from '../../../../shared/contract/research.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { DAY } from '../../../../shared/model/time.ts';
import type { Dependencies } from '../../../platform/dependencies.ts';
import { type BackEndAnswer, resultsOf, searchBackEnd } from './search.ts';
import { readResearchSettings } from './settings.ts';

/** Always in the news, so that finding nothing is a fault. */
const QUERY = 'inflation';

function verdictOn(answer: BackEndAnswer): Checked {
  if (answer.error) return { ok: false, detail: answer.error };
  const results = resultsOf(answer);
  if (results.length === 0) return { ok: false, detail: `${answer.name} answered, but with no result.` };
  const dated = results.filter(({ date }) => date !== null).length;
  const read = `Read ${countOf(results.length, 'result')} from ${answer.name}, ${dated} with a date.`;
  return { ok: true, detail: [read, ...answer.pages.flatMap(({ warning }) => warning ?? [])].join(' ') };
}

/** Tries a back end against its service with one search, or reads each feed whole. It records nothing. */
export async function probeBackEnd(deps: Dependencies, id: BackEndId, signal?: AbortSignal): Promise<Checked> {
  const until = deps.ledger.now();
  const call = { deps, settings: readResearchSettings(deps.ledger.db), from: until - 7 * DAY, until, signal };
  const verdicts = (await searchBackEnd(call, id, id === 'feeds' ? [] : [QUERY])).map(verdictOn);
  return { ok: verdicts.every(({ ok }) => ok), detail: verdicts.map(({ detail }) => detail).join(' ') };
}
