import type { Ledger } from '../../electron/ledger/ledger.ts';
import type { Body, Kind } from '../../shared/model/entry.ts';
import type { Quote } from '../../shared/model/round.ts';
import { HOUR, toInstant } from '../../shared/model/time.ts';
import { manualClock, testWorkspace } from './workspace.ts';

export const START = Date.parse('2026-03-01T12:00:00Z');
export const atHour = (hours: number) => toInstant(START + hours * HOUR);

function writerFor(ledger: Ledger, clock: ReturnType<typeof manualClock>) {
  const append = <K extends Kind>(kind: K, body: Body<K>) => ledger.write((tx) => tx.append(kind, body).id);
  const forecasters = new Map<string, string>();

  async function forecaster(name: string, type: 'imported' | 'model' | 'person') {
    const settings =
      type === 'model' ? { provider: 'openai' as const, baseUrl: 'reckoner://local', model: name } : undefined;
    if (!forecasters.has(name)) forecasters.set(name, await append('forecaster', { name, type, settings }));
    return forecasters.get(name)!;
  }

  /** An event whose markets are named a, b, c… It has a rule, and is scheduled to close at hour 100. */
  async function event(id: string, markets = 1, more: Partial<Body<'question'>> = {}) {
    const ids = Array.from({ length: markets }, (_, index) => String.fromCharCode(97 + index));
    let terms = {
      event: `made-up:${id}`,
      title: `Event ${id}`,
      markets: ids.map((market) => ({ id: market, label: market.toUpperCase() })),
      scheduledClose: atHour(100),
      criteria: 'As the umpire rules.',
      resolutionSource: 'The umpire',
      ...more,
    };
    const self = {
      key: terms.event,
      version: await append('question', terms),
      async amend(changes: Partial<Body<'question'>>) {
        terms = { ...terms, ...changes };
        self.version = await append('amendment', { ...terms, amends: self.version });
      },
      async round(hour: number | null, prices: (number | Omit<Quote, 'market'> | null)[] = []) {
        const quotes = prices.flatMap((price, index) =>
          price === null
            ? []
            : { market: terms.markets[index]!.id, ...(typeof price === 'number' ? { probability: price } : price) },
        );
        const takenAt = hour === null ? undefined : atHour(hour);
        const round = await append('round', { question: self.version, takenAt, quotes });
        return {
          id: round,
          imported: async (name: string, probabilities: (number | null)[], statedAt = takenAt) =>
            append('forecast', { forecaster: await forecaster(name, 'imported'), round, probabilities, statedAt }),
          /** Recorded here, at the time on the workspace's clock. */
          asked: async (name: string, probabilities: (number | null)[], type: 'model' | 'person' = 'model') =>
            append('forecast', {
              forecaster: await forecaster(name, type),
              round,
              probabilities,
              written: ledger.stamp(),
            }),
          failed: async (name: string) => {
            const request = await ledger.write((tx) => tx.putBlob('{}', 'private'));
            const call = {
              purpose: 'forecast' as const,
              round,
              request,
              latencyMs: 1,
              error: 'Nonsense',
              written: ledger.stamp(),
            };
            return append('attempt', { forecaster: await forecaster(name, 'model'), ...call });
          },
        };
      },
      /** Moves the clock on to the close, as no outcome is on record before it. */
      resolve(
        results: Record<string, 'yes' | 'no' | 'void'>,
        closedHour: number | null = 100,
        extra: Partial<Body<'resolution'>> = {},
      ) {
        if (closedHour !== null) clock.advance(Math.max(0, START + closedHour * HOUR - clock.now()));
        return append('resolution', {
          question: self.version,
          outcomes: Object.entries(results).map(([market, result]) => ({ market, result })),
          closedAt: closedHour === null ? undefined : atHour(closedHour),
          ...extra,
        });
      },
    };
    return self;
  }
  return { append, event };
}

/** A workspace at hour 0, with short ways to write events, rounds, forecasts and outcomes straight into its ledger. */
export function story(directory?: string) {
  const clock = manualClock(atHour(0));
  const workspace = testWorkspace({ clock }, directory);
  const board = (settings: Parameters<typeof workspace.client.scores.leaderboard>[0] = {}) =>
    workspace.client.scores.leaderboard(settings);
  return {
    ...workspace,
    ...writerFor(workspace.ledger, clock),
    moveTo: (hour: number) => clock.set(atHour(hour)),
    board,
    row: async (name: string, settings?: Parameters<typeof board>[0]) =>
      (await board(settings)).rows.find(({ forecaster }) => forecaster === name)!,
  };
}
