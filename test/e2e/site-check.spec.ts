import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ElectronApplication } from '@playwright/test';
import { runInline } from '../../electron/api/features.ts';
import { localClient } from '../../electron/api/router.ts';
import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import { publishChallenge } from '../../electron/questions/challenges/publish.ts';
import { submit } from '../../electron/questions/challenges/submit.ts';
import { withSignedReceipt } from '../../electron/sharing/checkpoints/signed-receipts.ts';
import { follow } from '../../shared/contract/progress.ts';
import { DAY, toInstant } from '../../shared/model/time.ts';
import { startServer } from '../support/http.ts';
import { expect, pageControls, test, testEnvironment } from './app.ts';

const COMMAND = join(import.meta.dirname, '../../dist/main/reckoner.js');
const TYPES: Record<string, string> = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };
const RATIONALE = 'The **Reds** have won five.\nBlues miss </script> a keeper & more.';

/** An event that a model and a file answered, and a sealed challenge. It then goes on in two ways. */
async function publishHistories(home: string) {
  let time = Date.now() - 2 * DAY;
  const clock = { now: () => (time += 10), sleep: async () => {} };
  const open = (name: string) => openWorkspace(join(home, name), { env: {}, clock });
  const publish = (deps: ReturnType<typeof open>, name: string) =>
    follow(localClient({ current: () => deps, runTask: runInline }).site.publish({ directory: join(home, name) }));
  const first = open('one');
  const { ledger } = first;
  await ledger.write((tx) => {
    const settings = { provider: 'openai' as const, baseUrl: 'https://api.openai.com/v1', model: 'm' };
    const model = tx.append('forecaster', { name: 'Atlas', type: 'model', settings, written: ledger.stamp() }).id;
    const markets = ['Reds', 'Blues'].map((label) => ({ id: label, label }));
    for (const [event, title, rationale] of [
      ['league:final', 'Who wins the final?', RATIONALE],
      ['league:cup', 'Who wins the cup?', 'A tab\there,\r\nand \u202Ean override.'],
    ] as const) {
      const question = tx.append('question', { event, title, markets, criteria: 'At full time.' }).id;
      const quotes = markets.map(({ id }) => ({ market: id, probability: 0.5 }));
      const round = tx.append('round', { question, takenAt: toInstant(time), quotes }).id;
      const said = { round, probabilities: [0.7, 0.3], rationale: tx.putBlob(rationale, 'private') };
      tx.append('forecast', { ...said, forecaster: model, written: ledger.stamp() });
      const forecaster = tx.append('forecaster', { name: 'Almanac', type: 'imported' }).id;
      tx.append('forecast', { round, forecaster, probabilities: [0.45, null] });
    }
    // So that the forecasts lie in a full tile.
    for (let count = 0; count < 300; count++) tx.append('forecaster', { name: `Idle ${count}`, type: 'imported' });
  });
  const challenge = await publishChallenge(first, {
    title: 'Will the bridge open?',
    deadline: toInstant(time + DAY),
    settlesAt: toInstant(time + 3 * DAY),
    rule: { shape: 'binary' },
    source: { kind: 'manual', name: 'The harbour office' },
  });
  ledger.close();
  cpSync(join(home, 'one'), join(home, 'two'), { recursive: true });
  const receipts = [];
  for (const [name, site, probability] of [['one', 'sealed', 0.8] as const, ['two', 'forked', 0.1] as const]) {
    const deps = open(name);
    const sent = { challenge, answer: { probability } };
    const { receipt } = await submit(deps.ledger, { name: 'Ada', type: 'agent' }, sent, deps.ledger.stamp());
    receipts.push(JSON.stringify(withSignedReceipt(deps.ledger, receipt)));
    await publish(deps, site);
    await deps.ledger.write((tx) => tx.append('forecaster', { name: 'Later', type: 'imported' }));
    deps.ledger.close();
  }
  // The built command, on the real clock, by which the deadline has passed.
  const args = [COMMAND, 'publish', join(home, 'opened'), '--workspace', join(home, 'one')];
  execFileSync(process.execPath, args, { env: { ...testEnvironment(), RECKONER_HOME: home } });
  const stranger = open('three');
  await stranger.ledger.write((tx) => tx.append('forecaster', { name: 'Other', type: 'imported' }));
  await publish(stranger, 'foreign');
  stranger.ledger.close();
  return { held: receipts[0]!, dropped: receipts[1]! };
}

/** A window with no preload script has nothing that a browser lacks. In it, `arena.test` is the server without TLS. */
async function openBrowser(electron: ElectronApplication, server: string) {
  const opened = electron.waitForEvent('window');
  await electron.evaluate(({ BrowserWindow, session }, url) => {
    session.fromPartition('reader').protocol.handle('http', (request) => fetch(url + new URL(request.url).pathname));
    void new BrowserWindow({ width: 1000, height: 900, webPreferences: { partition: 'reader' } }).loadURL(
      'about:blank',
    );
  }, server);
  return opened;
}

test("a reader's browser proves a site's forecasts, and catches a changed page, tile or history", async ({
  launch,
  home,
}) => {
  const [receipts, { electron }] = await Promise.all([publishHistories(home), launch()]);
  const host = { site: 'sealed', change: (_path: string, bytes: Buffer): Buffer | string | null => bytes };
  const honest = host.change;
  await using server = await startServer(({ url }, response) => {
    const path = join(home, host.site, url.pathname.replace(/^\/arena/, ''));
    const body = existsSync(path) ? host.change(path, readFileSync(path)) : null;
    response.writeHead(body === null ? 404 : 200, { 'content-type': TYPES[extname(path)] ?? 'text/plain' }).end(body);
    return undefined;
  });
  const page = await openBrowser(electron, server.url);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /violates .* Content Security/.test(message.text()) && faults.push(message.text()));
  const pathOf = (name: string) =>
    `events/${readdirSync(join(home, 'sealed/events')).find((file) => file.includes(name))}`;
  const [final, challenge] = [pathOf('final'), pathOf('challenge')];
  const go = (path: string) => page.goto(`${server.url}/arena/${path}`);
  const card = (name: string) => page.locator('article', { hasText: name });
  const [alarm, ticks, ledger] = [page.getByRole('alert'), page.getByText('✓'), page.locator('#ledger')];
  async function shoot(name: string) {
    const folder = process.env.RECKONER_SCREENSHOTS;
    for (const colorScheme of folder ? (['dark', 'light'] as const) : []) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(folder!, `site-${name}-${colorScheme}.png`), fullPage: true });
    }
  }
  async function paste(text: string) {
    await page.getByLabel('Paste an earlier checkpoint').fill(text);
    await page.getByRole('button', { name: 'Check', exact: true }).click();
    return page.locator('#paste .card');
  }

  await go('check.html');
  await expect(ledger).toContainText('This is your first visit');
  const earlier = await page.locator('#checkpoint').innerText();
  for (const path of [pathOf('cup'), final]) {
    await go(path);
    await expect(card('Atlas').locator('[data-status]')).toHaveText('✓ In the signed ledger');
    await expect(card('Almanac').locator('[data-status]')).toHaveText('In the signed ledger; imported from a file');
    await expect(page.locator('[data-summary]')).toContainText('✓');
  }
  await card('Atlas').getByText('✓').click();
  await shoot('event');
  await pageControls(page).expectAccessible();

  const cup = readFileSync(join(home, 'sealed', pathOf('cup')), 'utf8');
  const edits: [(page: string) => string, string][] = [
    [(text) => text.replace('<dd>70.0%', '<dd>90.0%'), 'shows “Reds 90.0%” where its entry has “Reds 70.0%”'],
    [(text) => text.replace('<td>70.0%', '<td>90.0%'), 'The table has 90.0% for “Atlas”'],
    [(text) => text.replaceAll('70.0%', '90.0%').replace('[0.7,', '[0.9,'), 'has something else as entry'],
    [(text) => text.replace('<dt>Reds', '<dt>Blues'), 'shows “Blues 70.0%”'],
    [(text) => text.replace('"Reds">Reds', '"Reds">Blues'), 'has “Blues” over the numbers for “Reds”'],
    [(text) => text.replace('"name">Atlas', '"name">Atlas 2'), 'gives the forecaster as “Atlas 2”'],
    [(text) => text.replace(/"time">20/, '"time">19'), 'gives the time as'],
    [(text) => text.replace('won five', 'won six'), 'The rationale on the page is not'],
    [() => cup.replace('"title">Who wins the cup?', '"title">Who wins the final?'), 'gives the event as'],
  ];
  for (const [edit, words] of edits) {
    host.change = (path, bytes) => (path.endsWith('.html') ? edit(bytes.toString()) : bytes);
    await go(final);
    await expect(page.getByText(words).first()).toBeVisible();
    await expect(alarm).toContainText('This page does not match');
    if (edit === edits[0]![0]) await shoot('edited');
  }

  const failures: [typeof honest, string][] = [
    [(path, bytes) => (path.endsWith('000') ? bytes.fill(7, 8000) : bytes), 'do not give the root'],
    [
      (path, bytes) => (path.endsWith('.txt') ? bytes.toString().replace('Entries: 3', 'Entries: 2') : bytes),
      'not signed by',
    ],
    [(path, bytes) => (path.endsWith('000') ? null : bytes), 'The site lacks proof/tile/0/000'],
    [(path, bytes) => (path.endsWith('.txt') ? null : bytes), 'has no checkpoint'],
    [(path, bytes) => (path.endsWith('.js') ? null : bytes), 'needs this site’s script'],
  ];
  for (const [change, words] of failures) {
    host.change = change;
    await go(final);
    await expect(card('Atlas')).toContainText(words);
    await expect(ticks).toHaveCount(0);
  }
  host.change = honest;
  await page.goto(`http://arena.test/${final}`);
  await expect(card('Atlas')).toContainText('only over HTTPS');
  await page.goto(pathToFileURL(join(home, 'sealed', final)).href);
  await expect(card('Atlas')).toContainText('opened as a file');

  await go(challenge);
  await expect(card('Ada')).toContainText('Commitment in the signed ledger');
  await shoot('sealed');
  const commitment = await card('Ada').locator('code').innerText();
  host.site = 'opened';
  await go(challenge);
  await expect(card('Ada')).toContainText(new RegExp(`80.0%.*✓.*first saw that commitment.*${commitment}`));
  await go('check.html');
  await expect(ledger).toContainText('✓ This ledger extends the one that you saw before');
  await expect(await paste(earlier.replace(/^/gm, '> '))).toContainText('✓ This ledger extends that checkpoint');
  await expect(await paste(readFileSync(join(home, 'forked/proof/checkpoint.txt'), 'utf8'))).toContainText('rewritten');
  await expect(await paste('hello')).toContainText('not a checkpoint');
  await expect(await paste(receipts.dropped)).toContainText('✗ The entry was dropped');
  await expect(await paste(receipts.held)).toContainText('✓ The ledger holds it');
  await shoot('check');
  await pageControls(page).expectAccessible();

  for (const [site, words] of [
    ['sealed', 'shorter than it was'],
    ['foreign', 'signed by another key'],
  ] as const) {
    host.site = site;
    await go('index.html');
    await expect(alarm).toContainText(words);
  }
  host.site = 'opened';
  await go('check.html');
  await expect(ledger).toContainText('✓');
  await expect(page.locator('#evidence')).toContainText('another key');

  // A reader who has seen only the fork, and is then shown the other history.
  await page.evaluate(() => localStorage.clear());
  host.site = 'forked';
  await go('check.html');
  await expect(ledger).toContainText('first visit');
  const kept = await page.locator('#checkpoint').innerText();
  host.site = 'opened';
  await go(final);
  await expect(alarm).toContainText('This ledger was rewritten');
  await expect(card('Atlas')).toContainText('does not extend');
  await expect(ticks).toHaveCount(0);
  await go('check.html');
  await expect(page.locator('#evidence')).toContainText(kept);
  await shoot('rewritten');
  await page.getByRole('button', { name: 'Follow the new ledger' }).click();
  await expect(ledger).toContainText('✓');
  await expect(page.locator('#evidence')).toContainText(`Found on earlier visits✗ This ledger was rewritten`);
  await expect(page.locator('#evidence')).toContainText(kept);
  expect(faults).toEqual([]);
});
