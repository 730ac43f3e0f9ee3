import { createHash, createPublicKey, verify } from 'node:crypto';

/** A verifier written from docs/reference/bundles.md alone. It shares no code with the app, and its steps are that page's. */

const sha256 = (...parts: (Buffer | string)[]) =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();
const hex = (...parts: (Buffer | string)[]) => sha256(...parts).toString('hex');
const lines = (text: string) => text.split('\n').slice(0, -1);

function check(isTrue: unknown, what: string) {
  if (!isTrue) throw new Error(what);
}

function canonical(value: any): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`);
  return `{${members.join(',')}}`;
}

function rootOf(leaves: string[]): Buffer {
  if (leaves.length === 1) return Buffer.from(leaves[0]!, 'hex');
  const split = 2 ** Math.ceil(Math.log2(leaves.length) - 1);
  return sha256(Buffer.of(1), rootOf(leaves.slice(0, split)), rootOf(leaves.slice(split)));
}

function isSigned(signer: string, text: string, signature: string) {
  const x = Buffer.from(signer, 'hex').toString('base64url');
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  return verify(null, Buffer.from(text), key, Buffer.from(signature, 'base64'));
}

function checkRoot({ signature, ...fields }: any, leaves: string[]) {
  check(isSigned(fields.signer, canonical(fields), signature), 'root signature');
  check(leaves.length >= fields.size && rootOf(leaves.slice(0, fields.size)).toString('hex') === fields.root, 'root');
}

const leafOf = ({ seq, recordedAt, id }: any) => hex(Buffer.of(0), canonical([seq, recordedAt, id]));

function hashesIn(value: any): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).join() === 'hash' ? [value.hash] : Object.values(value).flatMap(hashesIn);
}

function textsOf({ kind, body }: any): string[] {
  const evidence = [body.evidence, ...(body.passedOver ?? []).map((feed: any) => feed.evidence)];
  const texts = {
    context: body.sources?.map((source: any) => source.text),
    prompt: [body.template],
    attempt: [body.request, body.reply, body.stderr, body.belief?.text],
    step: [body.input, body.output],
    page: [body.text],
    experiment: [body.file],
    forecast: [body.rationale],
    submission: [body.rationale],
    resolution: evidence,
    settlement: evidence,
    assessment: [body.explanation, ...(body.marks ?? []).map((mark: any) => mark.passage)],
    receipt: body.leaves,
  }[kind as string];
  const mayHoldMore = [
    'question',
    'amendment',
    'forecaster',
    'forecast',
    'attempt',
    'step',
    'page',
    'context',
    'resolution',
    'decision',
    'experiment',
  ].includes(kind);
  return [...(texts ?? []), ...(mayHoldMore ? hashesIn(body) : [])].filter((hash) => typeof hash === 'string');
}

/** Throws at the first fault. Returns each entry with the key that first signed it. */
export function verifyAsStranger(files: Record<string, string>, earlier: any[] = []) {
  const { format, version, signed, contents, files: hashes } = JSON.parse(files['manifest.json']!);
  check(format === 'reckoner-bundle' && [1, 2].includes(version), 'format');
  check(isSigned(signed.signer, files['manifest.json']!, files['manifest.sig']!), 'manifest signature');
  check(Object.keys(files).length === Object.keys(hashes).length + 2, 'file list');
  for (const [name, hash] of Object.entries(hashes)) check(hex(files[name]!) === hash, name);

  const leaves = lines(files['leaves.txt']!);
  check(leaves.length === signed.size, 'leaf count');
  for (const root of [signed, ...earlier]) {
    check(root.signer === signed.signer, 'signer');
    checkRoot(root, leaves);
  }

  const texts = new Map<string, string | null>(lines(files['withheld.txt']!).map((hash) => [hash, null]));
  for (const { hash, salt, text } of lines(files['blobs.jsonl']!).map((line) => JSON.parse(line))) {
    check(!texts.has(hash) && hex(Buffer.of(salt.length / 2), Buffer.from(salt, 'hex'), text) === hash, 'text');
    texts.set(hash, text);
  }

  const entries = lines(files['entries.jsonl']!).map((line) => JSON.parse(line));
  const passedOn = new Map<number, { id: string; signer: string }>();
  for (const [index, entry] of entries.entries()) {
    const { seq, id, kind, body } = entry;
    check(seq > (entries[index - 1]?.seq ?? 0), `order of ${seq}`);
    check(hex(`${kind}\n${canonical(body)}`) === id, `id of ${seq}`);
    check(leaves[seq - 1] === leafOf(entry), `leaf of ${seq}`);
    const origin = passedOn.get(seq) ?? { id, signer: signed.signer };
    check(origin.id === id && (body.written?.author ?? origin.signer) === origin.signer, `author of ${seq}`);
    entry.signer = origin.signer;
    if (kind !== 'receipt') continue;
    const theirs = body.leaves.flatMap((page: string) => lines(texts.get(page)!));
    checkRoot(body.signed, theirs);
    for (const [place, listed] of body.entries.entries()) {
      check(listed.seq <= body.signed.size && theirs[listed.seq - 1] === leafOf(listed), `receipt ${seq}`);
      passedOn.set(seq + 1 + place, { id: listed.id, signer: body.signed.signer });
    }
  }
  check(new Set(entries.flatMap(textsOf)).symmetricDifference(new Set(texts.keys())).size === 0, 'texts');
  check(entries.length === contents.entries && contents.complete === (entries.length === signed.size), 'counts');
  return entries;
}
