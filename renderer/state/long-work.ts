import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { follow, type Progress } from '../../shared/contract/progress.ts';

export interface LongWork<Input, Result> {
  start: (input: Input) => void;
  cancel: () => void;
  isRunning: boolean;
  progress: Progress | null;
  result: Result | undefined;
  error: Error | null;
}

/** A change whose failure the caller shows in its place, so that no toast tells of it. */
export function useChange<Input, Result>(
  call: (input: Input) => Promise<Result>,
  onSuccess?: (result: Result) => void,
): UseMutationResult<Result, Error, Input> {
  // What is sent may be a key, so nothing is cached once the caller has gone.
  return useMutation({
    meta: { showsOwnError: true },
    gcTime: 0,
    mutationFn: (input: Input) => call(input),
    onSuccess,
  });
}

/** Runs a route that reports progress. Leaving the screen cancels it. */
export function useLongWork<Input, Result>(
  call: (input: Input, options: { signal: AbortSignal }) => Parameters<typeof follow<Result>>[0],
  onSuccess?: (result: Result) => void,
): LongWork<Input, Result> {
  const [progress, setProgress] = useState<Progress | null>(null);
  const controller = useRef<AbortController>(null);
  useEffect(() => () => controller.current?.abort(), []);
  const mutation = useChange((input: Input) => {
    controller.current = new AbortController();
    setProgress(null);
    return follow(call(input, { signal: controller.current.signal }), setProgress);
  });
  return {
    start: (input) => mutation.mutate(input, { onSuccess }),
    cancel() {
      mutation.reset();
      controller.current?.abort();
    },
    isRunning: mutation.isPending,
    progress,
    result: mutation.data,
    error: mutation.error,
  };
}
