import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { ResearchSettings, ResearchSetup } from '../../../shared/contract/research.ts';
import { api, queryClient } from '../../state/api.ts';

/** A change shows at once, so that a second one builds on the first. The refresh after it undoes one that failed. */
export function useConfigure(
  showsOwnError = false,
): UseMutationResult<ResearchSetup, Error, Partial<ResearchSettings>> {
  return useMutation(
    api.research.configure.mutationOptions({
      meta: { showsOwnError },
      onMutate(change: Partial<ResearchSettings>) {
        queryClient.setQueryData(
          api.research.setup.queryKey(),
          (setup) => setup && { ...setup, settings: { ...setup.settings, ...change } },
        );
      },
    }),
  );
}
