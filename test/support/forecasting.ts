import { onTestFinished } from 'vitest';
import { drainRuns } from '../../electron/forecasting/jobs/queue.ts';
import { readEntry } from '../../electron/ledger/entries.ts';
import type { Ledger } from '../../electron/ledger/ledger.ts';
import type { ForecasterDraft } from '../../shared/contract/forecasters.ts';
import type { RunRequest } from '../../shared/contract/runs.ts';
import type { Kind } from '../../shared/model/entry.ts';
import type { ModelSettings, Provider } from '../../shared/model/forecaster.ts';
import type { EventTerms } from '../../shared/model/question.ts';
import { type Script, startModelServer } from './model-server.ts';
import { manualClock, testWorkspace } from './workspace.ts';

interface EventSpec extends Partial<EventTerms> {
  labels?: string[];
  sources?: string[];
  takenAt?: string;
  closed?: string[];
}

const RULE = { criteria: 'The winner at full time.', resolutionSource: 'The league' };

/** A made-up event with one round and its context. It is open unless given a close. */
export function addEvent(ledger: Ledger, id: string, spec: EventSpec = {}) {
  const { labels = ['Reds', 'Blues'], sources = ['The Reds won their last five.'], takenAt, closed, ...terms } = spec;
  const markets = labels.map((label, index) => ({ id: `m${index}`, label }));
  return ledger.write((tx) => {
    const body = { event: `league:${id}`, title: `Who wins match ${id}?`, markets, ...RULE, ...terms };
    const question = tx.append('question', body).id;
    const quotes = body.markets.map((market) => ({ market: market.id, yesAsk: 0.37, noAsk: 0.66 }));
    const round = tx.append('round', { question, takenAt: takenAt ?? '2026-02-20T09:00:00.000Z', quotes, closed }).id;
    const listed = sources.map((text, index) => ({ title: `Report ${index + 1}`, text: tx.putBlob(text, 'public') }));
    return { key: body.event, body, question, round, context: tx.append('context', { round, sources: listed }).id };
  });
}

export function bodiesOf<K extends Kind>(ledger: Ledger, kind: K) {
  const rows = ledger.db.all<{ seq: number }>('SELECT seq FROM entries WHERE kind = ? ORDER BY seq', kind);
  return rows.map(({ seq }) => readEntry(ledger.db, seq, kind).body);
}

interface BenchOptions extends Partial<Omit<ForecasterDraft, 'settings'>> {
  provider?: Provider;
  settings?: Partial<ModelSettings>;
  env?: Record<string, string>;
  /** How many events to start with. */
  events?: number;
}

/** A workspace on a simulated clock, with a forecaster called "model" at a local server. */
export async function modelBench(
  script?: Script,
  { provider, settings, env = {}, events = 1, ...draft }: BenchOptions = {},
) {
  const server = await startModelServer(script);
  onTestFinished(server.close);
  const clock = manualClock();
  const workspace = testWorkspace({ clock, env });
  const { client, deps, ledger } = workspace;
  await client.forecasters.save({ name: 'model', settings: server.settings(provider, settings), ...draft });
  for (let index = 1; index <= events; index++) await addEvent(ledger, String(index));
  const start = async (request: Partial<RunRequest> = {}) =>
    (await client.runs.start({ forecasters: ['model'], ...request })).run!.id;
  const drain = async (id: number) => {
    await drainRuns(deps);
    return client.runs.get({ id });
  };
  return {
    ...workspace,
    server,
    clock,
    start,
    drain,
    ask: async (request?: Partial<RunRequest>) => drain(await start(request)),
    forecasts: () => bodiesOf(ledger, 'forecast'),
    attempts: () => bodiesOf(ledger, 'attempt'),
  };
}
