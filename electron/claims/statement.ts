import type { Claim, Grouping } from '../../shared/contract/claims.ts';
import type { Source } from '../../shared/model/context.ts';
import { storyKeys } from '../forecasting/tools/search/identity.ts';
import { searchable } from '../ledger/queries/events.ts';

/**
 * A forecast, narrowed to its claims that match a filter. Whatever needs its entry is read only when
 * asked for, so that counting and grouping millions of claims builds none of them.
 */
export interface Statement {
  seq: number;
  event: string;
  title: string;
  forecaster: string;
  count: number;
  /** Blind mode, or the seal of an open challenge, keeps it from the user. */
  isHidden: boolean;
  /** Showing it shows a price or another's forecast on an unresolved event. */
  reveals: boolean;
  /** The stake of each position on its claims. */
  stakes: number[];
  restsOn(): { sources: Source[]; assumptions: string[] };
  claims(): Claim[];
}

export interface Group {
  key: string;
  name: string;
  url: string | null;
}

/** A page is one source however its address is spelt; a source with no address goes by its title. */
function sourceGroup(source: Source): Group {
  return { key: storyKeys(source).at(-1) ?? source.title, name: source.title, url: source.url ?? null };
}

function assumptionGroup(name: string): Group {
  const key = searchable(name)
    .replace(/\s+/g, ' ')
    .replace(/[.。 ]+$/, '');
  return { key, name, url: null };
}

/** The groups that a statement's claims belong to, each once. */
export function groupsOf(statement: Statement, by: Grouping): Group[] {
  if (by === 'event') return [{ key: statement.event, name: statement.title, url: null }];
  const { sources, assumptions } = statement.restsOn();
  const groups = by === 'source' ? sources.map(sourceGroup) : assumptions.map(assumptionGroup);
  return [...new Map(groups.map((group) => [group.key, group])).values()];
}
