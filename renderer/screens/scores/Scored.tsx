import { keepPreviousData, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import type { ComponentProps, ReactElement } from 'react';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { Loaded, Updating } from '../../components/States.tsx';
import { useFilters } from '../../state/filters.ts';

/** Asks under the settings of the filter bar. When they change, the last answer stays until the next comes. */
export function useScores<Data>(of: (settings: ScoreSettings) => UseQueryOptions<Data>): UseQueryResult<Data> {
  return useQuery({ ...of(useFilters(({ scores }) => scores)), placeholderData: keepPreviousData });
}

/** Shows that answer as `Loaded` does, faded while it is the last one. */
export function Scored<Data>({ children, ...loaded }: ComponentProps<typeof Loaded<Data>>): ReactElement {
  const isOutdated = loaded.query.isPlaceholderData;
  return <Loaded {...loaded}>{(data) => <Updating isOutdated={isOutdated}>{children(data)}</Updating>}</Loaded>;
}
