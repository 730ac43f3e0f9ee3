import type { ReactElement } from 'react';
import type { Contender, Matrix, MatrixPair } from '../../../shared/contract/compare.ts';
import { countOf, formatFixed, formatSigned, NO_VALUE } from '../../../shared/format.ts';
import { contenderName, MIXED_PROVENANCE_NOTE } from '../../../shared/scoring/comparison-words.ts';
import { holmNote, matrixTable } from '../../../shared/scoring/score-tables.ts';
import type { Verdict } from '../../../shared/scoring/verdict.ts';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Card } from '../../components/Layout.tsx';
import { SaveTable } from '../../components/SaveTable.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import type { Pair } from './HeadToHead.tsx';

const WORDS: Record<Verdict, string> = {
  better: 'better',
  worse: 'worse',
  unclear: 'could be luck',
  tooFew: 'too few',
};
const REVERSED: Record<Verdict, Verdict> = { better: 'worse', worse: 'better', unclear: 'unclear', tooFew: 'tooFew' };

const NAME_WIDTH = 190;
const CELL_WIDTH = 92;

interface CellProps {
  scores: MatrixPair;
  /** The row stands second in these scores. */
  isReversed: boolean;
  name: string;
  isChosen: boolean;
  onPress: () => void;
}

function Cell({ scores, isReversed, name, isChosen, onPress }: CellProps): ReactElement {
  const { gap, holmVerdict, holmPValue, events, mixedProvenance } = scores;
  const verdict = isReversed ? REVERSED[holmVerdict] : holmVerdict;
  const shown = formatSigned(gap !== null && isReversed ? -gap : gap, 4);
  const adjusted = holmPValue !== null && holmPValue < 0.001 ? 'under 0.001' : formatFixed(holmPValue, 3);
  return (
    <button
      type="button"
      className={`pair-cell numeric ${verdict}`}
      aria-label={`${name}: ${shown}, ${WORDS[verdict]}`}
      aria-pressed={isChosen}
      title={`${name}: ${countOf(events, 'shared event')}, Holm p ${adjusted}`}
      onClick={onPress}
    >
      {shown}
      {mixedProvenance && ' †'}
      <span className="small">{WORDS[verdict]}</span>
    </button>
  );
}

interface Props {
  matrix: Matrix;
  pair: Pair;
  onChoose: (pair: Pair) => void;
}

export function PairMatrix({ matrix, pair, onChoose }: Props): ReactElement {
  const { contenders, pairs } = matrix;
  const nameOf = (one: Contender): string => contenderName(one, contenders);
  const heading = (one: Contender): ReactElement => <Forecaster name={one.forecaster} label={nameOf(one)} />;
  const against = (other: Contender): Column<Contender> => ({
    id: other.row,
    header: heading(other),
    cell(own) {
      const rows = [own.row, other.row];
      const scores = pairs.find(({ first, second }) => rows.includes(first) && rows.includes(second));
      if (!scores) return own !== other && <span className="muted">{NO_VALUE}</span>;
      return (
        <Cell
          scores={scores}
          isReversed={scores.first !== own.row}
          name={`${nameOf(own)} against ${nameOf(other)}`}
          isChosen={pair[0] === own.row && pair[1] === other.row}
          onPress={() => onChoose([own.row, other.row])}
        />
      );
    },
  });
  const isMixed = pairs.some(({ mixedProvenance }) => mixedProvenance);
  return (
    <Card
      flush
      title="Every pair"
      about="The row’s Brier minus the column’s, on the rounds that both answered. Choose a cell to open it above."
      actions={<SaveTable table={matrixTable(matrix)} />}
      footer={`${holmNote(matrix)}${isMixed ? ` † Their provenances differ. ${MIXED_PROVENANCE_NOTE}` : ''}`}
    >
      <div className="pair-matrix">
        <Table
          label="Every pair"
          columns={[{ id: 'Forecaster', width: NAME_WIDTH, cell: heading }, ...contenders.map(against)]}
          rows={contenders}
          keyOf={({ row }) => row}
          minWidth={NAME_WIDTH + CELL_WIDTH * contenders.length}
        />
      </div>
    </Card>
  );
}
