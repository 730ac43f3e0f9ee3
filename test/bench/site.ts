import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Transaction } from '../../electron/ledger/ledger.ts';
import { workerRunner } from '../../electron/platform/workers/pool.ts';
import { openWorkspace } from '../../electron/platform/workspace/open.ts';
import type { PublishedSite } from '../../shared/contract/site.ts';
import { DAY, toInstant } from '../../shared/model/time.ts';
import { type Line, ROOT } from './measure.ts';

const MODELS = ['Heron', 'Kite', 'Lark', 'Owl'];
const MARKETS = ['A', 'B', 'C'].map((label) => ({ id: label, label }));
/** In a round, the open events are all asked again, this many resolve, and as many are added. */
const [OPEN, TURNOVER] = [100, 20];
/** By the stage that begins it. The bundle's choice of entries and texts also tells which pages quote a withheld one. */
const PARTS: Record<string, 'pages' | 'choice' | 'bundle'> = {
  'Choosing entries': 'choice',
  'Writing pages': 'pages',
  'Writing the bundle': 'bundle',
  'Updating the site': 'pages',
};

/** An arena whose every round has two news sources, and from each model a call and a forecast with its rationale. */
function arenaIn(directory: string) {
  const clock = { time: Date.now() - 30 * DAY, now: () => clock.time, sleep: async () => {} };
  const deps = openWorkspace(directory, { clock, env: {} });
  const { random } = Math;
  const words = (count: number) => Array.from({ length: count }, () => random().toString(36).slice(2, 8)).join(' ');
  const questions: string[] = [];
  let forecasters: string[] | undefined;

  function ask(tx: Transaction, question: string) {
    const quotes = MARKETS.map(({ id }) => ({ market: id, yesAsk: 0.34, noAsk: 0.68 }));
    const round = tx.append('round', { question, takenAt: toInstant(clock.time), quotes }).id;
    const text = (count: number) => tx.putBlob(words(count), 'private');
    const sources = [1, 2].map((at) => ({ title: words(6), url: `https://news.example/${at}`, text: text(60) }));
    const context = tx.append('context', { round, sources }).id;
    forecasters ??= MODELS.map((name) => {
      const settings = { provider: 'openai' as const, baseUrl: 'https://api.openai.com/v1', model: name };
      return tx.append('forecaster', { name, type: 'model', settings, written: deps.ledger.stamp() }).id;
    });
    const request = text(150);
    for (const forecaster of forecasters) {
      const asked = { forecaster, round, context, mode: 'both' as const, written: deps.ledger.stamp() };
      const call = tx.append('attempt', { ...asked, purpose: 'forecast', request, reply: text(70), latencyMs: 900 });
      const probabilities = MARKETS.map(() => Math.round(60 * random() + 3) / 100);
      tx.append('forecast', { ...asked, probabilities, rationale: text(60), cites: [1, 2], attempts: [call.id] });
    }
  }

  /** A day passes. `resolving` of the open events resolve, `adding` are added, and all that are open are asked. */
  function round(resolving: number, adding: number) {
    clock.time += DAY;
    return deps.ledger.write((tx) => {
      for (const question of questions.splice(0, resolving)) {
        const winner = Math.floor(random() * MARKETS.length);
        const outcomes = MARKETS.map(({ id }, at) => ({ market: id, result: at === winner ? 'yes' : 'no' }) as const);
        tx.append('resolution', { question, outcomes, closedAt: toInstant(clock.time) });
      }
      for (let added = 0; added < adding; added++) {
        const terms = { event: `kalshi:${words(3).replaceAll(' ', '-')}`, title: `${words(8)}?`, criteria: words(40) };
        const scheduledClose = toInstant(clock.time + (adding > OPEN ? 2 : 60) * DAY);
        questions.push(tx.append('question', { ...terms, markets: MARKETS, scheduledClose }).id);
      }
      for (const question of questions) ask(tx, question);
    });
  }
  return { deps, round };
}

/** In a new worker of the built app, which has nothing in memory. Seconds on the clock and of CPU time. */
async function publish({ deps }: ReturnType<typeof arenaIn>, directory: string) {
  const spent = { pages: { clock: 0, cpu: 0 }, choice: { clock: 0, cpu: 0 }, bundle: { clock: 0, cpu: 0 } };
  let last = { part: spent.pages, at: performance.now(), usage: process.cpuUsage() };
  function report({ stage }: { stage: string }) {
    const [part, { user, system }] = [last.part, process.cpuUsage(last.usage)];
    part.clock += (performance.now() - last.at) / 1000;
    part.cpu += (user + system) / 1e6;
    const next = PARTS[stage];
    // The bundle's own stages repeat some names.
    const stays = !next || (part === spent.bundle && next !== 'pages');
    last = { part: stays ? part : spent[next], at: performance.now(), usage: process.cpuUsage() };
  }
  const runTask = workerRunner(pathToFileURL(join(ROOT, 'dist/main/worker.js')));
  const site = (await runTask(deps, 'site.publish', { directory, include: [] }, { report })) as PublishedSite;
  report({ stage: '' });
  return { ...spent, site };
}

export async function* measureSite(scratch: string, events: number = 10_000): AsyncGenerator<Line> {
  const arena = arenaIn(join(scratch, 'arena'));
  await arena.round(0, events - OPEN);
  await arena.round(0, 0);
  await arena.round(events - OPEN, OPEN);
  for (const [work, limit] of [
    [`a site of ${events} events`, 30],
    ["the next round's update", 2],
  ] as const) {
    const { pages, choice, bundle, site } = await publish(arena, join(scratch, 'site'));
    const spell = ({ clock, cpu }: typeof pages) => `${clock.toFixed(1)} s (CPU ${cpu.toFixed(1)} s)`;
    yield { work, result: `${spell(pages)}, ${site.written} files`, target: `${limit} s`, isMet: pages.clock <= limit };
    yield { work: '  choosing its bundle', result: spell(choice), target: 'none', isMet: true };
    yield { work: '  writing its bundle', result: spell(bundle), target: 'none', isMet: true };
    await arena.round(TURNOVER, TURNOVER);
  }
  arena.deps.ledger.close();
}
