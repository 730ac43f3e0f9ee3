import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TimeStampResp } from 'pkijs';
import { expect, onTestFinished, test } from 'vitest';
import { checkSignedRoot } from '../../../electron/ledger/signing.ts';
import { parseCertificates, pinnedRoots } from '../../../electron/sharing/checkpoints/roots.ts';
import { checkTimestamp, checkToken } from '../../../electron/sharing/checkpoints/token.ts';
import { follow } from '../../../shared/contract/progress.ts';
import { parseCheckpoints } from '../../../shared/proofs/checkpoint.ts';
import { runCli } from '../../support/cli.ts';
import { atHour, story } from '../../support/ledger-story.ts';
import { hasRealData, realData } from '../../support/real-data.ts';
import { startTimestampAuthority } from '../../support/timestamp-authority.ts';
import { tempDirectory, testWorkspace } from '../../support/workspace.ts';
import { arenaBench } from '../arena/setup.ts';

async function withForecast() {
  const bench = story();
  const authority = await startTimestampAuthority({ now: () => bench.deps.clock.now() });
  onTestFinished(authority.close);
  const { checkpoints, services } = bench.client;
  await services.setUrl({ id: 'timestamp', url: authority.env.RECKONER_TIMESTAMP_URL });
  const event = await bench.event('race', 2);
  const round = await event.round(0, [0.5, 0.5]);
  await round.asked('model', [0.731, 0.269]);
  return {
    ...bench,
    authority,
    event,
    round,
    checkpoints,
    trust: () => checkpoints.trustRoots({ pem: authority.rootPem }),
    takeAt: (hour: number, timestamp: boolean) => {
      bench.moveTo(hour);
      return checkpoints.take({ timestamp });
    },
    evidence: () => checkpoints.evidence({ event: event.key }),
  };
}

test('a checkpoint holds a signed root and nothing else, and survives being quoted in mail', async () => {
  const { takeAt, authority, checkpoints, round } = await withForecast();
  const { text, signed, forecasts } = await takeAt(1, false);
  expect(text.match(/^\w+(?=:)/gm)).toEqual(['Signer', 'Entries', 'Root', 'Signed', 'Signature']);
  expect([forecasts, authority.queries.length, checkSignedRoot(signed)]).toEqual([1, 0, true]);
  const quoted = `As promised:\r\n${text.replace(/.{1,40}\n?/g, (line) => `> ${line.trim()}\r\n`)}Regards`;
  expect(parseCheckpoints(`${quoted}\n${text}`)).toEqual([{ signed }, { signed }]);
  expect(checkSignedRoot(parseCheckpoints(text.replace(/Entries: \d+/, 'Entries: 99'))[0]!.signed)).toBe(false);
  expect(() => parseCheckpoints(text.slice(0, -60))).toThrow('cut short');
  expect(() => parseCheckpoints('hello')).toThrow('not a checkpoint');
  await round.asked('other', [0.5, 0.5]);
  expect(await checkpoints.list({})).toMatchObject({ total: 1, uncovered: 1 });
});

test('an empty workspace has nothing to sign', async () => {
  await expect(story().client.checkpoints.take({})).rejects.toThrow('nothing to sign');
});

test('a timestamp counts only while its own root is trusted, and only for its own checkpoint', async () => {
  const { takeAt, authority, checkpoints, trust } = await withForecast();
  await using stranger = await startTimestampAuthority();
  await checkpoints.trustRoots({ pem: stranger.rootPem });
  const taken = await takeAt(2, true);
  expect(taken.timestamp).toMatchObject({ trusted: false, sound: true, at: null, authority: null });
  expect(authority.queries[0]!.length).toBeLessThan(100);

  await trust();
  const current = async () => (await checkpoints.list({})).items[0]!.timestamp;
  expect(await current()).toMatchObject({ trusted: true, at: atHour(2), authority: 'Made-up Authority' });
  const { signed, timestampToken } = parseCheckpoints(taken.textWithTimestamp!)[0]!;
  const check = (root = signed, token = timestampToken!) => checkTimestamp(root, token, [authority.rootPem]);
  expect(await check()).toMatchObject({ trusted: true });
  expect(await check({ ...signed, size: 1 })).toMatchObject({ trusted: false, sound: false });
  const backdated = Buffer.from(timestampToken!, 'base64').toString('latin1').replace('20260301', '20250301');
  expect(await check(signed, Buffer.from(backdated, 'latin1').toString('base64'))).toMatchObject({ sound: false });

  const { fingerprint } = (await checkpoints.roots()).find(({ pem }) => pem === authority.rootPem)!;
  await checkpoints.forgetRoot({ fingerprint });
  expect(await current()).toMatchObject({ trusted: false });
  await expect(checkpoints.trustRoots({ pem: 'hello' })).rejects.toThrow('not a certificate');
});

test.each([
  ['outage', 'having trouble'],
  ['refusal', 'refused the request (status 2)'],
  ['nonsense', 'not an RFC 3161 reply'],
  ['nonce', 'nonce differs'],
  ['imprint', 'issued for something else'],
  ['signature', 'signature on it is not valid'],
  ['keyUsage', 'not for timestamps'],
] as const)("an authority's fault (%s) is named, and no checkpoint is recorded", async (fault, words) => {
  const { takeAt, authority, checkpoints, trust } = await withForecast();
  await trust();
  authority.fault = fault;
  await expect(takeAt(1, true)).rejects.toThrow(words);
  expect((await checkpoints.list({})).total).toBe(0);
});

test.skipIf(!hasRealData)('real data: two recorded tokens verify with the right root only', async () => {
  const [identrust, sigstore] = ['identrust', 'sigstore_staging'].map((name) => {
    const capture = JSON.parse(readFileSync(realData(`captures/rfc3161/${name}.json`), 'utf8'));
    const reply = TimeStampResp.fromBER(new Uint8Array(Buffer.from(capture.response_der_base64, 'base64')));
    const token = Buffer.from(reply.timeStampToken!.toSchema().toBER());
    return { token, message: capture.message_utf8, roots: parseCertificates(capture.trusted_certs_pem) };
  });
  for (const [own, other] of [
    [identrust!, sigstore!],
    [sigstore!, identrust!],
  ] as const) {
    const check = (roots = own.roots, message = own.message) => checkToken(own.token, Buffer.from(message), roots);
    expect(await check()).toMatchObject({ trusted: true, at: expect.stringMatching(/^2025-/) });
    expect(await check(other.roots)).toMatchObject({ trusted: false, sound: true });
    expect(await check(own.roots, 'goodbye')).toMatchObject({ trusted: false, sound: false });
    expect((await check(pinnedRoots())).trusted).toBe(own === identrust);
  }
});

test('a forecast shows the strongest evidence that covers it', async () => {
  const { takeAt, evidence, trust, round } = await withForecast();
  expect(await evidence()).toMatchObject([{ kind: 'clock', at: null }]);
  await takeAt(1, false);
  await takeAt(2, true);
  expect(await evidence()).toMatchObject([{ kind: 'checkpoint', at: atHour(1) }]);
  await trust();
  await round.asked('later', [0.5, 0.5]);
  await round.imported('filed', [0.5, 0.5], atHour(3));
  expect(await evidence()).toMatchObject([
    { kind: 'timestamp', at: atHour(2), authority: 'Made-up Authority' },
    { kind: 'clock' },
    { kind: 'file' },
  ]);
});

test('a timestamp is no proof of being in time once the event turns out to have closed before it', async () => {
  const { takeAt, evidence, trust, event } = await withForecast();
  await trust();
  await takeAt(50, true);
  expect(await evidence()).toMatchObject([{ kind: 'timestamp', tooLateAt: null }]);
  await event.resolve({ a: 'yes', b: 'no' }, 40);
  expect(await evidence()).toMatchObject([{ kind: 'clock', at: null, tooLateAt: atHour(50) }]);
});

test('evidence says how many markets were decided before it', async () => {
  const { takeAt, evidence, event, moveTo } = await withForecast();
  moveTo(5);
  await event.resolve({ a: 'no' }, null);
  await takeAt(10, false);
  expect(await evidence()).toMatchObject([{ kind: 'checkpoint', decidedBefore: 1 }]);
});

test("a merged forecast keeps its signer's evidence, and gains none from another ledger of theirs", async () => {
  const { takeAt, authority, client, directory, deps, round, event, ledger } = await withForecast();
  const [folder, forked] = [tempDirectory(), tempDirectory()];
  cpSync(directory, forked, { recursive: true });
  const fork = testWorkspace({ clock: deps.clock, env: authority.env }, forked);
  await fork.client.checkpoints.take({});
  await fork.client.checkpoints.take({ timestamp: true });
  await round.asked('added after the fork', [0.5, 0.5]);
  await takeAt(7, false);
  expect(fork.ledger.author).toBe(ledger.author);

  const reader = story().client;
  await reader.checkpoints.trustRoots({ pem: authority.rootPem });
  for (const [index, sender] of [client, fork.client].entries()) {
    const path = join(folder, `${index}.reckoner`);
    await follow(sender.bundles.export({ path }));
    expect(await follow(reader.bundles.merge({ path }))).toMatchObject({ merged: true });
  }
  expect(await reader.checkpoints.evidence({ event: event.key })).toMatchObject([
    { kind: 'timestamp', at: atHour(0), isOwn: false },
    { kind: 'checkpoint', at: atHour(7), isOwn: false },
  ]);
  expect((await reader.checkpoints.list({})).total).toBe(0);
}, 30_000);

test('an arena timestamps each answered round once, if asked to, and tries again after an outage', async () => {
  await using authority = await startTimestampAuthority({ now: () => bench.clock.now() });
  const bench: Awaited<ReturnType<typeof arenaBench>> = await arenaBench({ env: authority.env });
  const { checkpoints, arenas } = bench.client;
  await checkpoints.trustRoots({ pem: authority.rootPem });
  bench.venues.addEvent('kalshi');
  await bench.add();
  await bench.runAt(0);
  expect([bench.forecasts().length, authority.queries.length]).toEqual([1, 0]);

  await arenas.edit({ name: 'Main', settings: bench.settings({ timestamp: true }) });
  authority.fault = 'outage';
  await bench.runAt(0.1);
  expect(JSON.stringify(await bench.show())).toContain('No timestamp yet');
  authority.fault = null;
  await bench.runAt(0.2, 0.3);
  expect(await checkpoints.list({})).toMatchObject({ total: 1, items: [{ timestamp: { trusted: true } }] });
  bench.clock.set((await bench.show()).events[0]!.nextRoundAt!);
  await bench.runAt((bench.clock.now() - Date.parse('2026-03-01')) / 3_600_000 + 0.01);
  expect(await checkpoints.list({})).toMatchObject({ total: 2, uncovered: 0 });
});

test('the command line prints just the checkpoint on stdout, and takes a root from a file', async () => {
  const { directory, authority } = await withForecast();
  writeFileSync(join(directory, 'root.pem'), authority.rootPem);
  const roots = await runCli(directory, ['checkpoint', 'roots', '--add', join(directory, 'root.pem')]);
  expect(roots.stdout).toMatch(/IdenTrust Commercial Root CA 1 +pinned[^]*Made-up Root +added/);
  const { stdout, stderr, code } = await runCli(directory, ['checkpoint', '--timestamp'], authority.env);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^-----BEGIN[^]*Timestamp:[^]*CHECKPOINT-----\n$/)]);
  expect(stderr).toContain('by Made-up Authority');
}, 60_000);

test('the four pinned roots are shipped, whatever Node has in its store', async () => {
  const roots = await testWorkspace().client.checkpoints.roots();
  expect(roots.map(({ name, fingerprint }) => [name, fingerprint])).toEqual([
    ['IdenTrust Commercial Root CA 1', '5d56499be4d2e08bcfcad08a3e38723d50503bde706948e42f55603019e528ae'],
    ['DigiCert Trusted Root G4', '552f7bdcf1a7af9e6ce672017f4f12abf77240c78e761ac203d1d9d20ac89988'],
    ['DigiCert Assured ID Root CA', '3e9099b5015e8f486c00bcea9d111ee721faba355a89bcf1df69561e3dc6325c'],
    ['USERTrust RSA Certification Authority', 'e793c9b02fd8aa13e21c31228accb08119643b749c898964b1746d46c3d4cbd2'],
  ]);
});
