import type { Stamp } from '../../../shared/model/common.ts';
import type { Forecast } from '../../../shared/model/forecast.ts';
import { sumOf } from '../../../shared/scoring/mean.ts';
import { faultInAnswer, shapeOf } from '../../../shared/shapes/index.ts';
import { stateAnswer } from '../../../shared/shapes/markets.ts';
import { pooledMean } from '../../../shared/shapes/reply.ts';
import { readBlob } from '../../ledger/blobs.ts';
import { readEntry } from '../../ledger/entries.ts';
import type { Transaction } from '../../ledger/ledger.ts';
import type { Sample } from '../forecasters/prompted.ts';
import type { Brief } from '../prompts/brief.ts';

type Statement = Pick<
  Forecast,
  'probabilities' | 'answer' | 'rationale' | 'cites' | 'baseRate' | 'assumptions' | 'shown'
>;

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** An answer as a forecast states it: over all of the version's markets, and citing only sources that were shown. */
export function statementOf(tx: Transaction, brief: Brief, answer: Sample): Statement {
  const { shown, shaped } = answer;
  const stated = new Map(brief.markets.map(({ index }, asked) => [index, answer.probabilities[asked]]));
  const given = shown?.sources ?? brief.sources?.map(({ position }) => position) ?? [];
  return {
    probabilities: brief.terms.markets.map((_, index) => stated.get(index) ?? null),
    ...(brief.rule && stateAnswer(brief.rule, shaped)),
    rationale: answer.rationale ? tx.putBlob(answer.rationale, 'private') : undefined,
    cites: unlessEmpty(answer.cites.filter((cite) => given.includes(cite))),
    baseRate: answer.baseRate,
    assumptions: unlessEmpty(answer.assumptions),
    shown,
  };
}

/** What a forecast is measured by in a pool: its probabilities, or else the numbers of its answer. */
function numbersOf({ probabilities, answer = {} }: Pick<Forecast, 'probabilities' | 'answer'>): (number | null)[] {
  return probabilities.length > 0
    ? probabilities
    : Object.keys(answer)
        .sort()
        .map((name) => Number(answer[name]));
}

/** It is not whole where the samples make no answer together, as when two directions tie. */
function meanOf(
  { rule, terms }: Brief,
  samples: Forecast[],
): Pick<Forecast, 'probabilities' | 'answer'> & { isWhole: boolean } {
  const probabilities = terms.markets.map((_, index) => {
    const stated = samples.flatMap((sample) => sample.probabilities[index] ?? []);
    return stated.length > 0 ? pooledMean(stated) : null;
  });
  if (!rule) return { probabilities, isWhole: true };
  const pooled = shapeOf(rule).reply.pool(samples.map((sample) => stateAnswer(rule, sample.answer).answer));
  return faultInAnswer(rule, pooled)
    ? { probabilities, isWhole: false }
    : { ...stateAnswer(rule, pooled), isWhole: true };
}

/** The mean of the samples, each market's over those that answered it, with the reasoning of the one that lies closest. */
export function poolOf(tx: Transaction, brief: Brief, members: string[], written: Stamp): Forecast {
  const samples = members.map((id) => readEntry(tx, id, 'forecast').body);
  const { isWhole, ...mean } = meanOf(brief, samples);
  const distance = (sample: Forecast): number => {
    const own = numbersOf(sample);
    return sumOf(
      numbersOf(mean).map((value, index) => (value === null ? 0 : ((own[index] ?? value + 1) - value) ** 2)),
    );
  };
  const { sample, rationale, ...closest } = samples.reduce((best, one) =>
    distance(one) < distance(best) ? one : best,
  );
  const lead = `The mean of ${samples.length} samples${isWhole ? '' : ' is no valid answer, so the closest one stands'}.`;
  const text = rationale ? `${lead} Sample ${sample} lies closest to it:\n\n${readBlob(tx, rationale)}` : lead;
  const attempts = [...new Set(samples.flatMap((one) => one.attempts ?? []))];
  const steps = unlessEmpty(samples.flatMap((one) => one.steps ?? []));
  return {
    ...closest,
    ...(isWhole && mean),
    rationale: tx.putBlob(text, 'private'),
    attempts,
    steps,
    members,
    written,
  };
}
