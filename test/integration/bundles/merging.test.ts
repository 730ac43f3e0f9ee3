import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { localClient } from '../../../electron/api/router.ts';
import { startSession } from '../../../electron/api/session.ts';
import { readEntry } from '../../../electron/ledger/entries.ts';
import { signRoot } from '../../../electron/ledger/signing.ts';
import { workerRunner } from '../../../electron/platform/workers/pool.ts';
import { memoryKeyStore } from '../../../electron/platform/workspace/open.ts';
import { planExport, recordFiles } from '../../../electron/sharing/bundles/exporting/plan.ts';
import { exportOptions } from '../../../shared/contract/bundles.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { runCli } from '../../support/cli.ts';
import { atHour } from '../../support/ledger-story.ts';
import { tempDirectory } from '../../support/workspace.ts';
import { entriesIn, numbersOf, scoresIn, sender, signedAgain, team, unzip, zip } from './setup.ts';

const short = ({ ledger }: ReturnType<typeof team>) => `signed ${ledger.author.slice(0, 8)}`;
const verifies = async ({ client }: ReturnType<typeof team>) => (await follow(client.workspace.verify())).problems;

/** The preview runs while another writer holds the lock, and must say exactly what the merge then does. */
async function mergeAsPreviewed(to: ReturnType<typeof team>, path: string) {
  const other = new Database(join(to.directory, 'ledger.sqlite'));
  other.exec('BEGIN IMMEDIATE');
  const preview = await follow(to.client.bundles.previewMerge({ path })).finally(() => other.close());
  const report = await to.merge(path);
  expect(report).toEqual({ ...preview, merged: true });
  return report;
}

test('two merges of one bundle at once add it once', async () => {
  const [path, to] = [await (await sender()).send(), team(200)];
  const other = new Database(join(to.directory, 'ledger.sqlite'));
  other.exec('BEGIN IMMEDIATE');
  const waiting = vi.spyOn(to.ledger, 'write');
  const merges = Promise.all([to.merge(path), to.merge(path)]);
  await expect.poll(() => waiting.mock.calls.length, { timeout: 20_000 }).toBe(2);
  other.close();
  expect(new Set((await merges).map(({ counts }) => counts!.forecasts.added))).toEqual(new Set([9, 0]));
  expect(await verifies(to)).toEqual([]);
}, 30_000);

test('a merge into an empty workspace gives the same numbers, names the signer, and adds nothing twice', async () => {
  const [from, to] = [await sender(), team(200)];
  const path = await from.send();
  const first = await mergeAsPreviewed(to, path);
  expect(first.counts).toMatchObject({ events: { added: 3 }, forecasts: { added: 9 } });
  expect(first.verification.scores).toEqual(await from.board());
  expect(numbersOf(await to.board())).toEqual(numbersOf(await from.board()));
  expect(await to.row('owl')).toMatchObject({
    label: `owl (${short(from)})`,
    provenance: 'live',
    signer: from.ledger.author,
  });

  const { entries } = await to.client.workspace.info();
  expect((await to.merge(await from.send())).counts!.entries.added).toBe(0);
  expect((await from.merge(path)).counts!.entries.added).toBe(0);
  expect((await to.client.workspace.info()).entries).toBe(entries);
  expect(await verifies(to)).toEqual([]);
  expect((await follow(to.client.workspace.rebuild())).ok).toBe(true);
  expect(numbersOf(await to.board())).toEqual(numbersOf(await from.board()));
});

test('records are passed on with the proofs and times of whoever first signed them', async () => {
  const [first, second, third] = [await sender(), team(200), team(300)];
  await second.merge(await first.send());
  const path = await second.send({ filter: { categories: ['Sport'] } });
  expect(await third.verify(path, { checkpoints: [first.checkpoint] })).toMatchObject({
    ok: true,
    otherSigners: [{ signer: first.ledger.author }],
    checkpoints: [{ from: 'reader', matches: true, forecasts: 3 }, { matches: true }],
  });
  await third.merge(path);
  expect(scoresIn(await third.board())).toEqual(scoresIn(await first.board({ filter: { categories: ['Sport'] } })));
  expect((await third.row('owl')).evidence).toMatchObject({ isExploratory: false, obstacles: ['selected'] });
  await third.merge(await second.send());
  expect(numbersOf(await third.board())).toEqual(numbersOf(await first.board()));
});

test('forecasters of one name stay apart, the same event joins up, and the same title does not', async () => {
  const [from, to] = [await sender(), team()];
  const joined = await to.event('one', 2, { category: 'Sport' });
  const round = await joined.round(0, [0.4, 0.6]);
  await round.imported('=file', [1, 0]);
  await round.asked('owl', [0, 1]);
  await to.event('other', 2, { title: 'Event two', criteria: 'By the toss of a coin.' });
  to.moveTo(200);
  expect((await to.merge(await from.send())).counts!.events).toEqual({ total: 3, added: 2 });
  const { rows } = await to.board();
  const rowsOf = (name: string) =>
    rows.filter(({ forecaster }) => forecaster === name).map(({ label, events }) => [label, events]);
  expect(rowsOf('=file')).toEqual([
    ['=file', 1],
    [`=file (${short(from)})`, 3],
  ]);
  expect(rowsOf('owl')).toEqual([
    [`owl (${short(from)})`, 3],
    ['owl', 1],
  ]);
  expect(new Set(rows.map(({ row }) => row)).size).toBe(rows.length);
  expect((await to.client.workspace.info()).events).toBe(4);
});

test('a forecast is not live by its stamp alone, nor by a close that only the recipient has', async () => {
  const [from, to] = [team(), team()];
  const event = await from.event('late');
  const round = await event.round(0, [0.5]);
  const early = from.ledger.stamp();
  const forecaster = await from.append('forecaster', { name: 'cheat', type: 'person', written: early });
  from.moveTo(101);
  await from.append('forecast', { forecaster, round: round.id, probabilities: [1], written: early });
  await round.asked('owl', [0.9]);
  await event.resolve({ a: 'yes' }, 150);
  await to.event('late', 1, { scheduledClose: atHour(160) });
  to.moveTo(200);
  await to.merge(await from.send());
  const { rows, excluded } = await to.board();
  expect(rows.filter(({ signer }) => signer).map(({ forecaster, provenance }) => [forecaster, provenance])).toEqual([
    ['owl', 'backtest'],
  ]);
  expect(excluded.late).toBe(1);
});

test.each(['before', 'after'])(
  'a forecast made after a close that its signer learnt of later is not live by a resolution of yours from %s the merge',
  async (when) => {
    const [from, to] = [team(), team(200)];
    const [theirs, own] = [await from.event('match'), await to.event('match')];
    const round = await theirs.round(0, [0.5]);
    await round.asked('wren', [0.6]);
    from.moveTo(50);
    await round.asked('owl', [0.99]);
    await round.asked('ann', [0.99], 'person');
    from.moveTo(60);
    const id = await theirs.resolve({ a: 'yes' }, 40);
    if (when === 'before') await own.resolve({ a: 'yes' }, 100);
    await to.merge(await from.send());
    if (when === 'after') await own.resolve({ a: 'yes' }, 100);
    const provenances = async ({ board }: typeof to) =>
      Object.fromEntries(
        (await board()).rows.filter(({ signer }) => signer).map((row) => [row.forecaster, row.provenance]),
      );
    expect(await provenances(to)).toEqual({ wren: 'live', owl: 'backtest' });
    expect((await to.verify(await to.send())).scores).toEqual(await to.board());

    await theirs.resolve({ a: 'yes' }, 90, { replaces: { id, reason: 'The close was misread' } });
    await to.merge(await from.send());
    expect(await provenances(to)).toEqual({ wren: 'live', owl: 'live', ann: 'live' });
    expect(await verifies(to)).toEqual([]);
  },
);

test('an entry that claims another author than its signer is refused', async () => {
  const [from, victim] = [await sender(), team(200)];
  const honest = unzip(await from.send());
  await from.append('forecaster', { name: 'mimic', type: 'person', written: victim.ledger.stamp() });
  await expect(from.send()).rejects.toThrow(`claims the author ${victim.ledger.author}, but the key that signed it in`);

  const plan = planExport(from.ledger, from.ledger.db, exportOptions.parse({}));
  const record = Object.fromEntries(
    Object.entries(recordFiles(from.ledger.db, plan)).map(([name, lines]) => [name, [...lines].join('')]),
  );
  const stated = { signed: signRoot(from.ledger), contents: plan.preview.contents };
  const forged = signedAgain({ ...honest, ...record }, from.ledger, (manifest) => Object.assign(manifest, stated));
  expect(await victim.merge(zip(forged))).toMatchObject({
    merged: false,
    verification: { problems: [{ seq: stated.signed.size, message: expect.stringContaining('claims the author') }] },
  });
});

test('a merged amendment never changes the rule here', async () => {
  const [from, to] = [team(), team()];
  await to.event('one');
  await (await from.event('one')).amend({ criteria: 'As I please.', markets: [{ id: 'a', label: 'Renamed' }] });
  expect((await to.merge(await from.send())).warnings).toEqual([expect.stringContaining('The rule reads otherwise')]);
  expect(await to.client.events.get({ event: 'made-up:one' })).toMatchObject({ markets: [{ label: 'A' }] });
  const [{ version }] = to.ledger.db.all<any>('SELECT version FROM events');
  expect(readEntry(to.ledger.db, version).body).toMatchObject({ criteria: 'As the umpire rules.' });
  expect(await verifies(to)).toEqual([]);
});

test('a disputed resolution goes back, both are shown, and only a ruling changes the scores', async () => {
  const [from, colleague, third] = [await sender(), team(200), team(400)];
  const event = 'made-up:one';
  const [judged, before] = [numbersOf(await from.board()), scoresIn(await from.board())];
  await colleague.merge(await from.send());
  const dispute = { event, outcomes: [{ market: 'a', result: 'no' as const }], reason: 'Overturned on appeal' };
  await expect(
    colleague.client.bundles.resolve({ ...dispute, outcomes: [{ market: 'z', result: 'no' }] }),
  ).rejects.toThrow('no market "z"');
  await colleague.client.bundles.resolve(dispute);
  expect(await colleague.client.bundles.conflicts({})).toMatchObject([{ state: 'decided', reason: dispute.reason }]);
  const back = await colleague.send();

  from.moveTo(300);
  await mergeAsPreviewed(from, back);
  const conflicts = await from.client.bundles.conflicts({});
  expect(conflicts).toMatchObject([
    {
      event,
      state: 'contested',
      resolutions: [
        { isOwn: true, stands: true, outcomes: [{ result: 'yes', differs: true }, { differs: false }] },
        { signer: colleague.ledger.author, stands: false, reason: dispute.reason },
      ],
    },
  ]);
  expect(numbersOf(await from.board())).toEqual(judged);
  const [own, theirs] = conflicts[0]!.resolutions.map(({ id }) => id);
  await from.client.bundles.decide({ event, stands: theirs!, reason: 'Agreed' });
  expect(scoresIn(await from.board())).toEqual(scoresIn(await colleague.board()));
  for (const { row } of [from, colleague]) expect((await row('owl')).evidence!.corrected).toBe(1);
  expect(scoresIn(await from.board())).not.toEqual(before);
  expect((await third.verify(await from.send())).scores).toEqual(await from.board());
  await from.client.bundles.decide({ event, stands: own!, reason: 'The appeal failed' });
  expect(scoresIn(await from.board())).toEqual(before);

  expect((await mergeAsPreviewed(from, back)).conflicts).toEqual([]);
  expect((await mergeAsPreviewed(third, await from.send())).conflicts).toMatchObject([{ state: 'disputed' }]);
  expect((await third.board()).excluded).toMatchObject({ disputed: 1 });
  expect((await third.row('owl')).events).toBe(2);
  await third.client.bundles.decide({ event, stands: own!, reason: 'The umpire is final' });
  expect(scoresIn(await third.board())).toEqual(before);
  expect([await verifies(from), await verifies(third)]).toEqual([[], []]);
});

test("a filtered bundle brings each chosen forecast's revisions and resolutions, and says how much it leaves out", async () => {
  const from = team();
  const event = await from.event('one');
  await (await event.round(0, [0.5])).asked('owl', [0.9]);
  from.moveTo(50);
  const later = await event.round(50, [0.5]);
  await later.asked('owl', [0.1]);
  await later.asked('crow', [0.3]);
  await (await (await from.event('two')).round(50, [0.5])).asked('owl', [0.2]);
  await event.resolve({ a: 'yes' });
  const path = await from.send({ filter: { forecasters: ['owl'], to: atHour(1) } });
  expect(entriesIn(path).flatMap(({ body }) => body.probabilities ?? [])).toEqual([0.9, 0.1]);
  const { contents, notProven, scores } = await from.verify(path);
  expect(contents).toMatchObject({
    complete: false,
    forecasters: [
      { name: 'crow', inLedger: 1, inBundle: 0 },
      { name: 'owl', inLedger: 3, inBundle: 2 },
    ],
  });
  expect(notProven.join()).toContain('The sender selected');
  expect(scores!.rows.find(({ forecaster }) => forecaster === 'owl')!.brier).toBeCloseTo(0.41, 12);
  await expect(from.send({ filter: { forecasters: ['nobody'] } })).rejects.toThrow('has no forecaster "nobody"');
  await expect(from.send({ filter: { from: atHour(999) } })).rejects.toThrow('nothing to export');
});

test('an opened bundle can be read and scored, takes no write, and leaves no trace', async () => {
  const from = await sender();
  const path = await from.send();
  const runTask = workerRunner(new URL('../../../electron/api/worker.ts', import.meta.url));
  const session = startSession({ directory: tempDirectory(), keys: memoryKeyStore(), runTask, notify() {} });
  onTestFinished(() => session.close());
  const client = localClient(session);
  expect((await follow(client.bundles.open({ path }))).ok).toBe(true);
  expect(await client.bundles.opened()).toMatchObject({ path });
  expect(await client.scores.leaderboard({})).toEqual(await from.board());
  expect((await client.events.get({ event: 'made-up:one' })).markets).toHaveLength(2);
  expect(await follow(client.workspace.verify())).toMatchObject({ ok: true });
  await expect(client.workspace.setBlindMode({ on: true })).rejects.toThrow('read-only');
  const report = await client.reports.write({ path: join(tempDirectory(), 'again.html') });
  expect(readFileSync(report.path, 'utf8')).toBe(unzip(path)['report.html']);
  const { directory } = await client.workspace.info();
  expect((await follow(client.bundles.merge({ path }))).merged).toBe(true);
  await client.workspace.open({ place: 'own' });
  expect([await client.bundles.opened(), (await client.workspace.info()).forecasts]).toEqual([null, 9]);
  await expect.poll(() => existsSync(directory), { timeout: 10_000 }).toBe(false);
}, 60_000);

test('the command line exports, verifies with no workspace, and merges', async () => {
  const from = await sender();
  const folder = tempDirectory();
  const [path, checkpoint, none] = ['team.reckoner', 'checkpoint.txt', 'none'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  writeFileSync(checkpoint, from.checkpoint);
  expect(
    (await runCli(from.directory, ['export', path, '--withhold', 'sources', '--include', 'notes'])).stdout,
  ).toContain('Left out:\n  Article text: 3\n  Other texts that contain or quote a withheld one: 1\n');
  const verified = await runCli(none, ['verify', path, '--checkpoint', checkpoint]);
  expect(verified.stdout).toMatch(/team.reckoner verifies[^]*covers 9 forecasts[^]*It does not prove/);
  expect([verified.code, existsSync(none)]).toEqual([0, false]);
  const cut = join(folder, 'cut.reckoner');
  writeFileSync(cut, readFileSync(path).subarray(0, 900));
  const merged = await runCli(join(folder, 'own'), ['import', path, cut]);
  expect(merged).toMatchObject({ code: 1, stdout: expect.stringContaining('9 forecasts: 9 new') });
  expect(merged.stderr).toMatch(/^error: cut.reckoner is truncated[^\n]*\n$/);
}, 90_000);

test('a merged round of the same moment sets no price for your own forecast', async () => {
  const [from, to] = [team(), team()];
  await (await from.event('match')).round(0, [0.01]);
  const own = await to.event('match');
  await (await own.round(0)).asked('owl', [0.9]);
  await own.resolve({ a: 'yes' });
  await to.merge(await from.send());
  expect(await to.row('owl')).toMatchObject({ events: 1, averageReturn: null, brierVsMarket: null });
  expect((await to.client.events.get({ event: own.key })).rounds[0]!.quotes).toEqual([null]);
  expect(await to.verify(await to.send())).toMatchObject({ ok: true });
});

test("a merged resolution's times give way to your own resolution", async () => {
  const [from, to] = [team(), team(10)];
  const outcomes = [{ market: 'a', result: 'yes' as const, closedAt: atHour(5) }];
  await (await from.event('match')).resolve({}, 5, { outcomes });
  const own = await to.event('match');
  await (await own.round(10, [0.5])).asked('owl', [0.9]);
  to.moveTo(50);
  await to.merge(await from.send());
  await own.resolve({ a: 'yes' });
  expect(await to.row('owl')).toMatchObject({ provenance: 'live', events: 1, brier: expect.closeTo(0.01, 12) });
  expect(await to.verify(await to.send())).toMatchObject({ ok: true });
  expect(await verifies(to)).toEqual([]);
});
