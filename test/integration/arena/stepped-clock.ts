let time = 0;

/** The clock of a scheduler's process. Each step sets it, and sleeping moves it at once. */
export const clock = {
  now: () => time,
  set: (to: number) => void (time = to),
  async sleep(ms: number) {
    const until = time + ms;
    await new Promise(setImmediate);
    time = Math.max(time, until);
  },
};
