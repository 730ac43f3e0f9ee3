import type { EventTerms } from './question.ts';

/** One difference between two versions of an event. A null side means that the part is absent there. */
export interface Change {
  part: 'title' | 'criteria' | 'resolutionSource' | 'scheduledClose' | 'market' | 'marketCriteria';
  /** The label of the market that it concerns. */
  market: string | null;
  before: string | null;
  after: string | null;
}

const EVENT_PARTS = ['title', 'criteria', 'resolutionSource', 'scheduledClose'] as const;

export function changesBetween(before: EventTerms, after: EventTerms): Change[] {
  const changes: Change[] = [];
  const compare = (part: Change['part'], market: string | null, was?: string, is?: string): void => {
    if (was !== is) changes.push({ part, market, before: was ?? null, after: is ?? null });
  };
  for (const part of EVENT_PARTS) compare(part, null, before[part], after[part]);
  const earlier = new Map(before.markets.map((market) => [market.id, market]));
  for (const market of after.markets) {
    const was = earlier.get(market.id);
    earlier.delete(market.id);
    compare('market', market.label, was?.label, market.label);
    if (was) compare('marketCriteria', market.label, was.criteria, market.criteria);
  }
  for (const { label } of earlier.values()) compare('market', label, label, undefined);
  return changes;
}

/** Whether what was asked now reads otherwise. A moved close or an added market changes no earlier claim. */
export function ruleChanged(before: EventTerms, after: EventTerms): boolean {
  return changesBetween(before, after).some(
    (change) => change.part !== 'scheduledClose' && !(change.part === 'market' && change.before === null),
  );
}
