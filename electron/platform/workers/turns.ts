export type InTurn = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Runs each piece of work once the one before it has ended, whether or not that one failed. */
export function oneAtATime(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
