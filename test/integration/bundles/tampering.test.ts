import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parseCheckpoints } from '../../../shared/proofs/checkpoint.ts';
import { addEvent } from '../../support/forecasting.ts';
import { atHour } from '../../support/ledger-story.ts';
import { startTimestampAuthority } from '../../support/timestamp-authority.ts';
import { manualClock, tempDirectory, testWorkspace } from '../../support/workspace.ts';
import {
  entriesIn,
  type Files,
  linesIn,
  notPassed,
  scoresJson,
  sender,
  sharing,
  signedAgain,
  team,
  unzip,
  zip,
} from './setup.ts';
import { verifyAsStranger } from './stranger.ts';

/** Adds one to a digit, so that what was a number or a hash still is one. */
function changeDigit(line: string, pick: number) {
  const digits = [...line.matchAll(/\d/g)];
  const { index, 0: digit } = digits[pick % digits.length]!;
  return `${line.slice(0, index)}${(Number(digit) + 1) % 10}${line.slice(index + 1)}`;
}

const EDITS = {
  change: (lines: string[], at: number, pick: number) => lines.with(at, changeDigit(lines[at]!, pick)),
  drop: (lines: string[], at: number) => lines.toSpliced(at, 1),
  add: (lines: string[], at: number, pick: number) => lines.toSpliced(at, 0, lines[pick % lines.length]!),
  invent: (lines: string[], at: number, pick: number) => lines.toSpliced(at, 0, changeDigit(lines[at]!, pick)),
  reorder(lines: string[], at: number, pick: number) {
    const other = (at + 1 + (pick % (lines.length - 1))) % lines.length;
    return lines.with(at, lines[other]!).with(other, lines[at]!);
  },
};

function edited(files: Files, name: string, edit: keyof typeof EDITS, place: number, pick: number): Files {
  const lines = linesIn(files[name]!);
  return { ...files, [name]: `${EDITS[edit](lines, place % lines.length, pick).join('\n')}\n` };
}

const CASES = ['entries.jsonl', 'blobs.jsonl', 'leaves.txt'].flatMap((name) =>
  (Object.keys(EDITS) as (keyof typeof EDITS)[]).map((edit) => [name, edit] as const),
);

test('any entry, text or proof hash that is changed, dropped, added or moved is caught, even if signed again', async () => {
  const { send, verify, ledger } = await sender();
  const files = unzip(await send());
  const folder = tempDirectory();
  expect((await verify(zip(signedAgain(files, ledger), folder))).ok).toBe(true);
  for (const [name, edit] of CASES) {
    const isCaught = fc.asyncProperty(fc.nat(), fc.nat(), async (place, pick) => {
      const changed = edited(files, name, edit, place, pick);
      expect((await verify(zip(changed, folder))).problems).toContainEqual(expect.objectContaining({ part: 'files' }));
      expect(() => verifyAsStranger(changed)).toThrow(name);
      // The order of the texts means nothing, so the signer may choose another.
      if (name === 'blobs.jsonl' && edit === 'reorder') return;
      expect((await verify(zip(signedAgain(changed, ledger), folder))).ok).toBe(false);
      expect(() => verifyAsStranger(signedAgain(changed, ledger))).toThrow(/./);
    });
    await fc.assert(isCaught, { numRuns: 3 });
  }
}, 120_000);

test('any score that is changed, or row that is dropped, added or moved, is caught though the sender signs it', async () => {
  const { send, verify, ledger } = await sender();
  const files = unzip(await send());
  const edit = fc.constantFrom(
    'brier',
    'ece',
    'averageReturn',
    'brierVsMarket',
    'events',
    'forecaster',
    'drop',
    'add',
    'move',
  );
  const isCaught = fc.asyncProperty(
    edit,
    fc.nat(),
    fc.double({ min: 1e-8, max: 0.5, noNaN: true }),
    async (what, pick, by) => {
      const scores = JSON.parse(files['scores.json']!);
      const at = pick % scores.rows.length;
      if (what === 'drop') scores.rows.splice(at, 1);
      else if (what === 'move') scores.rows.reverse();
      else if (what === 'add') scores.rows.push(scores.rows[at]);
      else scores.rows[at][what] += what === 'events' ? 1 : by;
      const { problems } = await verify(zip(signedAgain({ ...files, 'scores.json': scoresJson(scores) }, ledger)));
      expect(problems[0]!.part).toBe('scores');
    },
  );
  await fc.assert(isCaught, { numRuns: 16 });
}, 60_000);

test('the tables, the report and the counts are held to the entries', async () => {
  const { send, verify, ledger } = await sender();
  const files = unzip(await send());
  const partsAfter = async (name: string, from: string | RegExp, to: string, edit?: (manifest: any) => void) => {
    const changed = signedAgain({ ...files, [name]: files[name]!.replace(from, to) }, ledger, edit);
    return (await verify(zip(changed))).problems.map(({ part }) => part);
  };
  expect(await partsAfter('leaderboard.csv', ',0.', ',1.')).toEqual(['tables']);
  expect(await partsAfter('forecasts.csv', ',imported,', ',live,')).toEqual(['tables']);
  expect(await partsAfter('probabilities.csv', ',0.25,', ',0.15,')).toEqual(['tables']);
  expect(await partsAfter('scores.json', '"brier"', '"brier": 0, "brier"')).toEqual(['scores']);
  expect(await partsAfter('report.html', /owl/g, 'elk')).toEqual(['report']);
  expect(await partsAfter('report.html', '', '', ({ contents }) => contents.forecasters[0].inLedger++)).toContain(
    'entries',
  );
  const scores = JSON.parse(files['scores.json']!);
  scores.rows[0].brier = 0;
  const future = await partsAfter('scores.json', /^[^]*$/, scoresJson(scores), ({ scoring }) => (scoring.version = 99));
  expect(future).toContain('scores');
});

test('naming another version excuses nothing: an unknown one fails, whether or not a file was edited', async () => {
  const { send, verify, ledger } = await sender();
  const files = unzip(await send());
  const after = async (name: string, from: string | RegExp, to: string, edit: (manifest: any) => unknown) => {
    const result = await verify(zip(signedAgain({ ...files, [name]: files[name]!.replace(from, to) }, ledger, edit)));
    expect(result).toMatchObject({ ok: false, confirmed: false, corrections: [] });
    return notPassed(result);
  };
  for (const reportVersion of [1, 3]) {
    const rename = (manifest: any) => Object.assign(manifest, { reportVersion });
    expect(await after('report.html', '', '', rename)).toEqual({ report: 'failed' });
    expect(await after('report.html', '>0.0', '>0.9', rename)).toEqual({ report: 'failed' });
  }
  const earlier = ({ scoring }: any) => (scoring.version = 1);
  expect(await after('report.html', /^[^]*$/, '<p>Trust me</p>', earlier)).toMatchObject({ report: 'failed' });
  expect(await after('leaderboard.csv', ',0.', ',1.', earlier)).toMatchObject({ tables: 'failed' });
  expect(await after('probabilities.csv', ',0.25,', ',0.15,', earlier)).toMatchObject({ tables: 'failed' });
  expect(await after('scores.json', '"tooFew"', '"better"', earlier)).toMatchObject({ scores: 'failed' });
});

test('the tables join on `forecast`, and give each probability with its prices and outcome', async () => {
  const files = unzip(await (await sender()).send());
  const [forecasts, probabilities] = ['forecasts.csv', 'probabilities.csv'].map((name) =>
    parse<Record<string, string>>(files[name]!, { columns: true }),
  );
  const joined = probabilities!.map((row) => ({ ...forecasts![Number(row.forecast) - 1], ...row }) as any);
  expect([forecasts!.map(({ forecast }) => forecast).join(''), joined.length]).toEqual(['123456789', 18]);
  expect(joined.filter(({ event, forecaster }) => event === 'made-up:two' && forecaster === 'owl')).toMatchObject([
    { market: 'A', probability: String(0.7 + 0.1), yes_ask: '0.4', no_ask: '0.6', outcome: '1', provenance: 'live' },
    { market: 'B', probability: '0.25', yes_ask: '0.6', no_ask: '0.4', outcome: '0', close_time: atHour(100) },
  ]);
});

test('a copy with one changed probability fails, names the entry, and merges nothing', async () => {
  const path = await (await sender()).send();
  const files = unzip(path);
  const { seq } = entriesIn(path).find(({ body }) => body.probabilities?.[0] === 0.7);
  const reader = team(200);
  const { verification, merged } = await reader.merge(
    zip({ ...files, 'entries.jsonl': files['entries.jsonl']!.replace('[0.7,', '[0.9,') }),
  );
  expect(verification.problems[0]).toEqual({
    part: 'entries',
    seq,
    message: `Entry ${seq} (forecast) does not match its hash.`,
  });
  expect([merged, verification.scores, (await reader.client.workspace.info()).entries]).toEqual([false, null, 0]);
});

test('a manifest signed by another key, a missing file and an added one are each named', async () => {
  const { send, verify } = await sender();
  const files = unzip(await send());
  const messages = async (changed: Files) => (await verify(zip(changed))).problems.map(({ message }) => message);
  expect(await messages(signedAgain(files, team().ledger))).toEqual(['manifest.json is not as its signer signed it.']);
  expect(await messages({ ...files, 'read-me.html': 'Hi' })).toEqual(['read-me.html was added, and nobody signed it.']);
  delete files['report.html'];
  expect(await messages(files)).toEqual(['report.html is missing.']);
});

test('a truncated, newer, unsafe or oversize file is refused with nothing imported', async () => {
  const path = await (await sender()).send();
  const files = unzip(path);
  const bytes = readFileSync(path);
  const saved = (content: Buffer) => {
    const file = join(tempDirectory(), 'bad.reckoner');
    writeFileSync(file, content);
    return file;
  };
  const declaring = (size: number) => {
    const copy = Buffer.from(bytes);
    const header = Buffer.from('PK\u0001\u0002');
    for (let at = copy.indexOf(header); at !== -1; at = copy.indexOf(header, at + 1)) copy.writeUInt32LE(size, at + 24);
    return saved(copy);
  };
  const { merge, client } = team(200);
  const newer = files['manifest.json']!.replace('"version": 2', '"version": 3');
  await expect(merge(saved(bytes.subarray(0, bytes.length / 2)))).rejects.toThrow(
    'is truncated, damaged or not a bundle',
  );
  await expect(merge(saved(Buffer.alloc(0)))).rejects.toThrow('is truncated, damaged or not a bundle');
  await expect(merge(zip({ ...files, 'manifest.json': newer }))).rejects.toThrow('format 3, from a newer Reckoner');
  await expect(merge(zip({ ...files, '../outside.txt': '' }))).rejects.toThrow('unsafe path');
  await expect(merge(zip({ 'a.txt': '' }))).rejects.toThrow('has no manifest.json');
  await expect(merge(declaring(2 ** 30))).rejects.toThrow('limit of 8 GiB');
  await expect(merge(declaring(10))).rejects.toThrow('damaged');
  expect((await client.workspace.info()).entries).toBe(0);
});

test("a bundle must extend the reader's checkpoint, so a ledger rebuilt under the same key is found out", async () => {
  const honest = await sender();
  const result = await honest.verify(await honest.send(), { checkpoints: [honest.checkpoint] });
  expect(result.checkpoints[0]).toMatchObject({ from: 'reader', matches: true, forecasts: 9 });
  expect(result.notProven[0]).toContain('9 of 9 forecasts existed');

  const other = await sender();
  expect((await honest.verify(await other.send(), { checkpoints: [honest.checkpoint] })).problems).toMatchObject([
    { message: expect.stringContaining('is of another ledger') },
  ]);

  const directory = tempDirectory();
  writeFileSync(join(directory, 'identity.pem'), readFileSync(join(honest.directory, 'identity.pem')));
  const rebuilt = testWorkspace({ clock: manualClock() }, directory);
  for (let index = 0; index < 20; index++) await addEvent(rebuilt.ledger, String(index));
  const forged = await sharing(rebuilt.client).send();
  expect((await honest.verify(forged)).ok).toBe(true);
  expect((await honest.verify(forged, { checkpoints: [honest.checkpoint] })).problems).toMatchObject([
    { part: 'checkpoints', message: expect.stringContaining('rewritten') },
  ]);
  const reader = team(200);
  await reader.merge(await honest.send());
  expect((await reader.merge(forged)).warnings).toEqual([expect.stringContaining('does not carry on')]);
});

test('a timestamp counts only under a root that the reader trusts', async () => {
  const { client, send, deps } = await sender();
  const authority = await startTimestampAuthority({ now: () => deps.clock.now() });
  onTestFinished(authority.close);
  await client.services.setUrl({ id: 'timestamp', url: authority.env.RECKONER_TIMESTAMP_URL });
  await client.checkpoints.take({ timestamp: true });
  const path = await send();
  const { verify } = team();
  const unknown = await verify(path);
  expect(unknown).toMatchObject({
    ok: true,
    checkpoints: [{ timestamp: null }, { timestamp: { trusted: false, at: null } }],
  });
  expect(unknown.notProven[0]).toContain("every time is the signer's own clock");
  const trusted = await verify(path, { roots: [authority.rootPem] });
  expect(trusted.checkpoints[1]!.timestamp).toMatchObject({ trusted: true, at: atHour(100) });
});

test('a verifier written from the documentation accepts whole, partial and passed-on bundles', async () => {
  const first = await sender();
  const earlier = parseCheckpoints(first.checkpoint).map(({ signed }) => signed);
  const whole = await first.send();
  expect(verifyAsStranger(unzip(whole), earlier)).toHaveLength((await first.client.workspace.info()).entries);
  const second = team(200);
  await second.merge(await first.send({ withhold: ['sources'] }));
  const passedOn = verifyAsStranger(unzip(await second.send({ filter: { forecasters: ['owl'] } })));
  expect(passedOn.filter(({ kind }) => kind === 'forecast').map(({ signer }) => signer)).toEqual(
    Array(3).fill(first.ledger.author),
  );
});

test('a complete bundle cannot claim that questions were left out', async () => {
  const { send, verify, ledger } = await sender();
  const files = signedAgain(unzip(await send()), ledger, ({ contents }) => void (contents.privateQuestionsLeftOut = 2));
  expect((await verify(zip(files))).problems).toContainEqual(
    expect.objectContaining({ part: 'entries', message: expect.stringContaining('questions left out') }),
  );
});

test('a report that is missing does not show as checked', async () => {
  const { send, verify } = await sender();
  const files = unzip(await send());
  delete files['report.html'];
  expect(notPassed(await verify(zip(files)))).toEqual({ files: 'failed', report: 'skipped' });
});
