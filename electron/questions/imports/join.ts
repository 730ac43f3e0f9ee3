import { basename } from 'node:path';
import type { ImportOptions } from '../../../shared/contract/imports.ts';
import { required } from '../../../shared/model/errors.ts';
import { likenessOf } from '../../platform/reading/cells.ts';
import { emptyNotes, type Notes } from '../../platform/reading/notes.ts';
import type { Format, StagedFile } from './formats/format.ts';
import type { OpenedFile } from './rows/sheet.ts';
import { isWorded, QUOTE_FIELDS, type StagedEvent, type StagedMarket, type StagedRound, Staging } from './staged.ts';

/** One table, read into events. */
export interface ReadTable extends OpenedFile, StagedFile {
  format: Format;
  /** Those that apply to it. */
  options: ImportOptions;
  filteredRows: number;
  /** A filter chose among rows that could be scored. */
  isSliced: boolean;
}

function joinRound(staging: Staging, event: StagedEvent, from: StagedRound, markets: StagedMarket[]): void {
  const { forecasts, quotes, event: _, ...rest } = from;
  const round = Object.assign(staging.round(event, from.takenAt, from.row), rest);
  for (const [position, market] of markets.entries()) {
    for (const field of QUOTE_FIELDS) {
      const value = quotes[field]?.[position];
      if (value !== undefined) staging.quote(round, market, field, value, { row: from.row, column: undefined });
    }
  }
  for (const [forecaster, forecast] of forecasts) {
    const key = staging.spellingOf(forecaster, forecast.row);
    if (forecast.answer) staging.answer(round, key, forecast);
    else if (!round.forecasts.has(key)) round.forecasts.set(key, { ...forecast, probabilities: [] });
    for (const [position, market] of markets.entries()) {
      const probability = forecast.probabilities[position];
      const cell = { row: forecast.row, column: undefined };
      if (probability !== undefined) staging.forecast(round, market, { forecaster, probability }, cell);
    }
  }
}

function joinEvent(staging: Staging, from: StagedEvent): void {
  const { id, row, terms, markets: own, outcomes, rounds, winner, ending, closedAt, ...rest } = from;
  const event = Object.assign(staging.event(id, row), rest);
  const cell = { row, column: undefined };
  if (terms.title !== undefined) staging.title(event, terms.title, cell);
  event.terms = { ...terms, ...Object.fromEntries(Object.entries(event.terms).filter(([, value]) => value)) };
  const markets = [...own.values()].map(({ closedAt, ...details }) => {
    const market = staging.market(event, details.label, details.row);
    Object.assign(market, details, { position: market.position });
    if (closedAt !== undefined) staging.close(event, market, closedAt, cell);
    return market;
  });
  if (closedAt !== undefined) staging.close(event, undefined, closedAt, cell);
  if (ending) staging.ending(event, ending);
  if (winner) staging.winner(event, winner.label, winner);
  for (const [label, outcome] of outcomes) staging.outcome(event, label, outcome, outcome);
  for (const round of rounds.values()) joinRound(staging, event, round, markets);
}

/** What contradicts another table is a problem, as within one. */
function joinEvents(tables: StagedEvent[][], notes: Notes): StagedEvent[] {
  const staging = new Staging(notes);
  return [...Map.groupBy(tables.flat(), ({ id }) => (isWorded(id) ? likenessOf(id) : id)).values()].flatMap((parts) => {
    if (parts.length === 1) return parts;
    for (const part of parts) joinEvent(staging, part);
    return staging.events.get(parts[0]?.id ?? '') ?? [];
  });
}

/** Nothing in it looks like forecasts, questions or outcomes, as in a table of scores or of users. */
function isUnrelated({ rows, notes: { problems }, options }: ReadTable): boolean {
  const lacksColumns = problems.kept.every(({ field }) => field === 'event' || field === 'probability');
  return rows === 0 && lacksColumns && !problems.retry?.length && Object.keys(options.mapping ?? {}).length === 0;
}

/** The tables of one file as one, joined by the events' ids. */
export function joinTables(all: ReadTable[], path: string): ReadTable {
  if (all.length === 1) return required(all[0], 'table');
  const notes = emptyNotes();
  const tables = all.every(isUnrelated) ? all : all.filter((table) => !isUnrelated(table));
  for (const { name } of all.filter((table) => !tables.includes(table)))
    notes.warnings.add('Not imported: no forecasts, questions or outcomes were recognised in it.', { table: name });
  for (const { name, notes: own } of tables) {
    // A file is opened in one way, before it has tables.
    own.problems.retry &&= own.problems.retry.map((more) => (more.sheet ? more : { tables: { [name]: more } }));
    notes.problems.addAll(own.problems, name);
    notes.warnings.addAll(own.warnings, name);
  }
  const filled = tables.filter(({ events }) => events.length > 0);
  if (new Set(filled.map(({ venue }) => venue)).size > 1 || tables.some(({ companion, due }) => companion ?? due))
    notes.problems.add('Its tables are of kinds that are imported one by one. Unpack it, and import the files.');
  const sumOf = (count: 'rows' | 'skippedRows' | 'filteredRows'): number =>
    tables.reduce((sum, table) => sum + table[count], 0);
  const hasForecasts = ({ events }: ReadTable): boolean => events.some(({ rounds }) => rounds.size > 0);
  const main = required(
    tables.find(({ notes }) => notes.problems.count > 0) ?? tables.find(hasForecasts) ?? tables[0],
    'table',
  );
  const fields = tables.flatMap(({ mapping }) => mapping);
  return {
    ...main,
    name: basename(path),
    rows: sumOf('rows'),
    skippedRows: sumOf('skippedRows'),
    filteredRows: sumOf('filteredRows'),
    events: joinEvents(
      filled.map(({ events }) => events),
      notes,
    ),
    notes,
    mapping: main.mapping.map(
      (own) => [own, ...fields].find(({ field, columns }) => field === own.field && columns.length > 0) ?? own,
    ),
    revealing: tables.flatMap(({ revealing }) => revealing),
  };
}
