import type { ReactElement } from 'react';
import { formatCount } from '../../shared/model/format.ts';
import { Figures } from './Layout.tsx';

/** How many of each thing a file or bundle holds, and how many of those are new to the workspace. */
export function Tallies({ of }: { of: Record<string, { total: number; added: number }> }): ReactElement {
  const items = Object.entries(of).map(([name, { total, added }]) => ({
    name,
    value: formatCount(total),
    note: total > 0 && (added === total ? 'all new' : `${formatCount(added)} new`),
  }));
  return <Figures items={items} />;
}
