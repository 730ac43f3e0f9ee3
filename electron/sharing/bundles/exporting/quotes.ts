/** A run of this many letters and digits is a quotation. Any quotation of twice the length holds one whole run. */
const RUN = 40;
/** A text shorter than this is too common a phrase to look for. */
const SHORTEST = 12;

/** Only letters and digits, so that a quotation is found however it was spaced, fenced or escaped for JSON. */
function bare(text: string): string {
  return text
    .replace(/\\+u([0-9a-fA-F]{4})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\+[nrt]/g, '')
    .replace(/[^\p{L}\p{N}]+/gu, '')
    .toLowerCase();
}

/** Makes a test of whether a text quotes any of the secret ones. */
export function quotationFinder(secrets: Iterable<string>): (text: string) => boolean {
  const runsByStart = new Map<string, Set<string>>();
  for (const secret of secrets) {
    const letters = bare(secret);
    if (letters.length < SHORTEST) continue;
    for (let at = 0; at < letters.length; at += RUN) {
      const run = letters.slice(Math.max(0, Math.min(at, letters.length - RUN)), at + RUN);
      const start = run.slice(0, SHORTEST);
      runsByStart.set(start, (runsByStart.get(start) ?? new Set<string>()).add(run));
    }
  }
  return (text) => {
    const letters = bare(text);
    for (let at = 0; at + SHORTEST <= letters.length; at += 1) {
      const runs = runsByStart.get(letters.slice(at, at + SHORTEST));
      for (let length = SHORTEST; runs && length <= RUN; length += 1) {
        if (runs.has(letters.slice(at, at + length))) return true;
      }
    }
    return false;
  };
}
