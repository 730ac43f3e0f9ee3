import type { Exposure, ExposureQuery } from '../../shared/contract/claims.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Dependencies } from '../platform/dependencies.ts';
import type { Disclosed } from '../platform/routes.ts';
import { statementsOf } from './list.ts';
import { type Group, groupsOf, type Statement } from './statement.ts';

type Sum = Exposure['all'];
type Tally = Group & Sum & Record<'events' | 'forecasters' | 'revealed', Set<string>>;

const NOTHING: Sum = { claims: 0, positions: 0, stakeUsd: 0 };

function add(sum: Sum, { count, stakes }: Statement): void {
  sum.claims += count;
  sum.positions += stakes.length;
  for (const stake of stakes) sum.stakeUsd += stake;
}

function emptyTally(group: Group): Tally {
  return { ...group, ...NOTHING, events: new Set(), forecasters: new Set(), revealed: new Set() };
}

function tally(ledger: Ledger, query: ExposureQuery): Pick<Exposure, 'all' | 'ungrouped'> & { tallies: Tally[] } {
  const all = { ...NOTHING };
  const tallies = new Map<string, Tally>();
  let ungrouped = 0;
  for (const statement of statementsOf(ledger, query)) {
    if (statement.isHidden) continue;
    const groups = groupsOf(statement, query.by);
    add(all, statement);
    if (groups.length === 0) ungrouped += statement.count;
    for (const group of groups) {
      const own = tallies.get(group.key) ?? emptyTally(group);
      tallies.set(group.key, own);
      add(own, statement);
      own.events.add(statement.event);
      own.forecasters.add(statement.forecaster);
      // An assumption is a forecast's own words. A count of citations tells nothing of what it said.
      if (query.by === 'assumption' && statement.reveals) own.revealed.add(statement.event);
    }
  }
  return { all, ungrouped, tallies: [...tallies.values()] };
}

export function measureExposure({ ledger }: Dependencies, query: ExposureQuery): Disclosed<Exposure> {
  const { tallies, ...sums } = ledger.read(() => tally(ledger, query));
  const shown = tallies
    .sort((a, b) => b.stakeUsd - a.stakeUsd || b.events.size - a.events.size || b.claims - a.claims)
    .slice(0, query.limit);
  const groups = shown.map((group) => ({
    ...group,
    events: group.events.size,
    forecasters: group.forecasters.size,
  }));
  return { result: { ...sums, total: tallies.length, groups }, events: shown.flatMap(({ revealed }) => [...revealed]) };
}
