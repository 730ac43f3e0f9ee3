/** A run of this many letters and digits is a quotation, and so is the whole of a shorter text. */
const RUN = 40;
/** A text shorter than this is too common a phrase to look for. One shorter than a run is indexed by its start. */
const SHORTEST = 12;
/** Longer texts are indexed by pieces of this length, which few unrelated texts share. */
const PIECE = 24;
/** Far enough apart to keep the index small, and near enough that every run holds a whole piece. */
const STRIDE = RUN - PIECE + 1;
const BASE = 0x01000193;

/** Only letters and digits, so that a quotation is found however it was spaced, fenced or escaped for JSON. */
export function bare(text: string): string {
  return text
    .replace(/\\+u([0-9a-fA-F]{4})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\+[nrt]/g, '')
    .replace(/[^\p{L}\p{N}]+/gu, '')
    .toLowerCase();
}

export function fingerprint(letters: string, at: number, length: number): number {
  let print = 0;
  for (let place = at; place < at + length; place += 1)
    print = (Math.imul(print, BASE) + letters.charCodeAt(place)) | 0;
  return print;
}

/** Any quotation of a bare text holds a piece with one of these fingerprints. */
export function fingerprintsOf(letters: string): number[] {
  if (letters.length < RUN) return letters.length < SHORTEST ? [] : [fingerprint(letters, 0, SHORTEST)];
  const prints: number[] = [];
  for (let at = 0; at + PIECE <= letters.length; at += STRIDE) prints.push(fingerprint(letters, at, PIECE));
  return prints;
}

export interface Lookup {
  /** A bit for each bucket that holds a fingerprint. It is small enough to stay in the processor's cache. */
  filter: Int32Array;
  shift: number;
  ownersOf(print: number): number[];
}

function bucketOf(print: number, shift: number): number {
  return Math.imul(print, 0x9e3779b1) >>> shift;
}

/** Takes fingerprints, each followed by its owner. A `Map` of millions would take seconds to fill. */
export function lookupIn(pairs: Int32Array): Lookup {
  const chainShift = Math.clz32(Math.max(pairs.length, 32));
  const shift = chainShift - 3;
  const filter = new Int32Array(2 ** (27 - shift));
  // Both hold the place of an owner in `pairs`, which is never 0.
  const [first, next] = [new Int32Array(2 ** (32 - chainShift)), new Int32Array(pairs.length / 2)];
  for (let at = 1; at < pairs.length; at += 2) {
    const bucket = bucketOf(pairs[at - 1] ?? 0, shift);
    filter[bucket >>> 5] = (filter[bucket >>> 5] ?? 0) | (1 << bucket);
    next[at >> 1] = first[bucket >>> 3] ?? 0;
    first[bucket >>> 3] = at;
  }
  function ownersOf(print: number): number[] {
    const owners: number[] = [];
    for (let at = first[bucketOf(print, chainShift)] ?? 0; at > 0; at = next[at >> 1] ?? 0)
      if (pairs[at - 1] === print) owners.push(pairs[at] ?? 0);
    return owners;
  }
  return { filter, shift, ownersOf };
}

/** Whether a secret has the piece of the text that starts at `at`, and goes on agreeing around it for long enough. */
function isQuoted(secret: string, text: string, at: number): boolean {
  if (secret.length < RUN) return secret.length >= SHORTEST && text.startsWith(secret, at);
  const piece = text.slice(at, at + PIECE);
  for (let found = secret.indexOf(piece); found >= 0; found = secret.indexOf(piece, found + 1)) {
    const agrees = (offset: number): boolean => secret.charCodeAt(found + offset) === text.charCodeAt(at + offset);
    let [start, end] = [0, piece.length];
    while (end - start < RUN && agrees(end)) end += 1;
    while (end - start < RUN && agrees(start - 1)) start -= 1;
    if (end - start >= RUN) return true;
  }
  return false;
}

type SecretsOf = (owner: number) => string[];

/** Rolls one fingerprint along the letters. */
function quotesBy(length: number, letters: string, lookup: Lookup, secretsOf: SecretsOf): boolean {
  const { filter, shift } = lookup;
  let weight = 1;
  for (let power = 0; power < length; power += 1) weight = Math.imul(weight, BASE);
  let print = 0;
  for (let end = 0; end < letters.length; end += 1) {
    const dropped = end < length ? 0 : Math.imul(letters.charCodeAt(end - length), weight);
    print = (Math.imul(print, BASE) + letters.charCodeAt(end) - dropped) | 0;
    const bucket = bucketOf(print, shift);
    if (end + 1 < length || ((filter[bucket >>> 5] ?? 0) & (1 << bucket)) === 0) continue;
    for (const owner of lookup.ownersOf(print))
      for (const secret of secretsOf(owner)) if (isQuoted(secret, letters, end + 1 - length)) return true;
  }
  return false;
}

/** Whether a text quotes a secret one. `secretsOf` gives an owner's bare texts, and is asked only on a match. */
export function quotesAny(text: string, lookup: Lookup, secretsOf: SecretsOf): boolean {
  const letters = bare(text);
  return quotesBy(PIECE, letters, lookup, secretsOf) || quotesBy(SHORTEST, letters, lookup, secretsOf);
}
