import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { draft } from '../../electron/ledger/entries.ts';
import { openLedger } from '../../electron/ledger/ledger.ts';
import type { Random } from '../../electron/demo/world.ts';
import { withdrawImport } from '../../electron/questions/imports/withdraw.ts';
import { readLeaderboard } from '../../electron/scoring/verdicts/leaderboard.ts';
import { scoreSettings } from '../../shared/contract/scores.ts';
import type { Body, Kind } from '../../shared/model/entry.ts';
import type { Quote } from '../../shared/model/round.ts';
import { DAY, toInstant } from '../../shared/model/time.ts';

const START = Date.parse('2026-03-01T12:00:00Z');
export const onDay = (day: number) => toInstant(START + day * DAY);

/** The standard deviation of the error in log-odds. */
export const NOISE = { market: 0.5, skilled: 0.1 };

export function believe(random: Random, chance: number, noise: number) {
  return 1 / (1 + ((1 - chance) / chance) * Math.exp(-noise * random.normal()));
}

export function drawQuestion(random: Random) {
  const chance = 0.05 + 0.9 * random.uniform();
  return { chance, price: believe(random, chance, NOISE.market), happened: random.uniform() < chance };
}

/** A real ledger of yes/no events, written day by day. `live` ones are as a venue gives them, and the rest as a file does. */
export function openRecord(kind: 'live' | 'file') {
  const directory = mkdtempSync(join(tmpdir(), 'reckoner-placebo-'));
  let now = START;
  const ledger = openLedger(directory, () => now);
  const evidence = ledger.write((tx) => tx.putBlob('{}', 'public'));
  const days = new Map<number, ReturnType<typeof draft>[]>();
  const forecasters = new Map<string, string>();
  const stampOn = (day: number) => (kind === 'live' ? { written: { ...ledger.stamp(), at: onDay(day) } } : {});

  function add<K extends Kind>(day: number, entryKind: K, body: Body<K>) {
    const entry = draft(entryKind, body);
    if (!days.has(day)) days.set(day, []);
    days.get(day)!.push(entry);
    return entry.id;
  }

  function forecasterNamed(name: string) {
    const settings = { provider: 'openai' as const, baseUrl: 'http://127.0.0.1:1', model: name };
    const own = name.startsWith('model') ? { type: 'model' as const, settings } : { type: 'person' as const };
    if (!forecasters.has(name))
      forecasters.set(name, add(0, 'forecaster', { name, ...(kind === 'live' ? own : { type: 'imported' }) }));
    return forecasters.get(name)!;
  }

  let count = 0;
  return {
    ledger,
    /** What is added on that day from now on comes from one file. */
    beginFile: (day: number) => add(day, 'import', { format: 'table', sha256: String(day).padStart(64, '0') }),
    withdraw: (number: number) => withdrawImport({ ledger }, { number }, () => {}),
    async event(closeDay: number | null, category?: string, askedOn = 0) {
      const markets = [{ id: 'yes', label: 'Yes' }];
      const terms = { event: `made-up:${count++}`, title: 'Will it?', category, markets };
      const scheduledClose = closeDay === null ? undefined : onDay(closeDay);
      const question = add(askedOn, 'question', { ...terms, scheduledClose, ...stampOn(askedOn) });
      const source = kind === 'live' ? { evidence: await evidence } : {};
      return {
        /** Names that start with "model" are models, and other live ones are people. */
        round(day: number, price: number | Omit<Quote, 'market'> | null, said: Record<string, number>, saidOn = day) {
          const quote = typeof price === 'number' ? { probability: price } : price;
          const quotes = quote ? [{ market: 'yes', ...quote }] : [];
          const round = add(day, 'round', { question, takenAt: onDay(day), quotes, ...stampOn(day) });
          const when = () => (kind === 'live' ? stampOn(saidOn) : { statedAt: onDay(saidOn) });
          for (const [name, probability] of Object.entries(said)) {
            const forecaster = forecasterNamed(name);
            add(saidOn, 'forecast', { forecaster, round, probabilities: [probability], ...when() });
          }
        },
        resolve(happened: boolean, day = closeDay ?? 0, closedOn = day) {
          const outcomes = [{ market: 'yes', result: happened ? ('yes' as const) : ('no' as const) }];
          add(day, 'resolution', { question, outcomes, closedAt: onDay(closedOn), ...source, ...stampOn(day) });
        },
      };
    },
    /** Writes all that has happened by then, and reads the Leaderboard. */
    async look(day = Infinity, settings: Parameters<typeof scoreSettings.parse>[0] = {}) {
      const due = [...days].filter(([own]) => own <= day).sort(([a], [b]) => a - b);
      for (const [own, entries] of due) {
        now = START + own * DAY;
        await ledger.write((tx) => tx.appendDrafts(entries));
        days.delete(own);
      }
      const { rows } = ledger.read((db) => readLeaderboard(db, scoreSettings.parse(settings)));
      return { rows, row: (name: string) => rows.find(({ forecaster }) => forecaster === name)! };
    },
    [Symbol.dispose]() {
      ledger.close();
      rmSync(directory, { recursive: true });
    },
  };
}
