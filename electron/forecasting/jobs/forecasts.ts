import type { Stamp } from '../../../shared/model/common.ts';
import { required } from '../../../shared/model/errors.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Brief } from '../prompts/brief.ts';
import type { Answer } from '../replies/read.ts';

type Statement = Pick<Forecast, 'probabilities' | 'rationale' | 'cites' | 'baseRate' | 'assumptions' | 'shown'>;

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** An answer as a forecast states it: over all of the version's markets, and citing only sources that were shown. */
export function statementOf(tx: Transaction, brief: Brief, answer: Answer, shown: Forecast['shown']): Statement {
  const stated = new Map(brief.markets.map(({ index }, asked) => [index, answer.probabilities[asked]]));
  const given = shown?.sources ?? brief.sources?.map(({ position }) => position) ?? [];
  return {
    probabilities: brief.terms.markets.map((_, index) => stated.get(index) ?? null),
    rationale: answer.rationale ? tx.putBlob(answer.rationale, 'private') : undefined,
    cites: unlessEmpty(answer.cites.filter((cite) => given.includes(cite))),
    baseRate: answer.baseRate,
    assumptions: unlessEmpty(answer.assumptions),
    shown,
  };
}

function meanOf(values: (number | null | undefined)[]): number | null {
  const known = values.filter((value) => typeof value === 'number');
  // Rounding drops the float noise of the sum, so that three answers of 0.1 pool to 0.1.
  return known.length === 0 ? null : Number((known.reduce((sum, value) => sum + value) / known.length).toPrecision(14));
}

/** Each market's mean over the samples that answered it, with the reasoning of the sample that lies closest. */
export function poolOf(tx: Transaction, members: string[], written: Stamp): Forecast {
  const samples = members.map((id) => readEntry(tx, id, 'forecast').body);
  const probabilities = required(samples[0], 'sample').probabilities.map((_, index) =>
    meanOf(samples.map((sample) => sample.probabilities[index])),
  );
  const distance = (sample: Forecast): number =>
    probabilities.reduce<number>((sum, mean, index) => {
      const own = sample.probabilities[index] ?? null;
      return mean === null ? sum : sum + (own === null ? 1 : (own - mean) ** 2);
    }, 0);
  const { sample, rationale, ...closest } = samples.reduce((best, one) =>
    distance(one) < distance(best) ? one : best,
  );
  const lead = `The mean of ${samples.length} samples.`;
  const text = rationale ? `${lead} Sample ${sample} lies closest to it:\n\n${readBlob(tx, rationale)}` : lead;
  const attempts = samples.flatMap((one) => one.attempts ?? []);
  return { ...closest, probabilities, rationale: tx.putBlob(text, 'private'), attempts, members, written };
}
