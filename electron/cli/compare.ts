import type { Command } from 'commander';
import type { Comparison, Matrix } from '../../shared/contract/compare.ts';
import { asLine } from '../../shared/model/shorten.ts';
import { verdictInWords } from '../../shared/presentation/comparison-words.ts';
import { comparisonTable, disagreementTable, matrixTable } from '../../shared/presentation/score-tables.ts';
import { inWorkspace } from './command.ts';
import { tableInWords } from './output.ts';
import {
  type FormatOptions,
  formatOption,
  inFormat,
  type ScoreOptions,
  toScoreSettings,
  withScoreOptions,
} from './score-options.ts';

const WIDEST_TEXT = 56;

function pairInWords(comparison: Comparison): string {
  const splits = disagreementTable(comparison);
  const rows = splits.rows.map((row) => ({
    ...row,
    title: asLine(row.title, WIDEST_TEXT),
    market: asLine(row.market, WIDEST_TEXT),
  }));
  return [
    `${verdictInWords(comparison).headline}.`,
    tableInWords(comparisonTable(comparison)),
    ...(rows.length > 0 ? [tableInWords({ ...splits, rows })] : []),
  ].join('\n\n');
}

function matrixInWords(matrix: Matrix): string {
  return matrix.pairs.length === 0
    ? 'Nothing to compare yet: no two share a scored round.'
    : tableInWords(matrixTable(matrix));
}

export function addCompare(program: Command): void {
  const compare = program
    .command('compare')
    .description('compare two forecasters on the rounds that both answered, or with no names, every pair')
    .argument('[first]', 'a name or label from the leaderboard, LABEL@PROVENANCE, or market')
    .argument('[second]');
  withScoreOptions(compare)
    .addOption(formatOption())
    .action(
      (
        first: string | undefined,
        second: string | undefined,
        options: ScoreOptions & FormatOptions,
        command: Command,
      ) => {
        if (first !== undefined && second === undefined)
          command.error('error: name two forecasters, or none for every pair');
        const settings = toScoreSettings(options);
        return inWorkspace(command, async (context) => {
          const { client, show } = context;
          if (first === undefined || second === undefined) {
            show(
              await client.compare.matrix(settings),
              (await inFormat(context, options, matrixTable)) ?? matrixInWords,
            );
          } else {
            const comparison = await client.compare.pair({ settings, first, second });
            show(comparison, (await inFormat(context, options, comparisonTable)) ?? pairInWords);
          }
        });
      },
    );
}
