import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Scale } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import type { Matrix } from '../../../../shared/contract/compare.ts';
import { Panel } from '../../../components/Layout.tsx';
import { LeftOut } from '../../../components/LeftOut.tsx';
import { Loaded, Updating } from '../../../components/States.tsx';
import { Tabs } from '../../../components/Tabs.tsx';
import { api } from '../../../state/api.ts';
import { useFilters } from '../../../state/filters.ts';
import { replace } from '../../../state/navigation.ts';
import { choose, useChoices } from '../analysis/choices.ts';
import { DerivedButton } from '../DerivedDialog.tsx';
import { NothingToScore } from '../NothingToScore.tsx';
import { Disagreements } from './Disagreements.tsx';
import { HeadToHead, type Pair } from './HeadToHead.tsx';
import { PairMatrix } from './PairMatrix.tsx';

/** The pair that was asked for, unless a filter has taken one of them away. */
function pairIn({ contenders, pairs }: Matrix, asked: Pair | undefined): Pair | undefined {
  if (asked?.every((row) => contenders.some((one) => one.row === row))) return asked;
  return pairs[0] && [pairs[0].first, pairs[0].second];
}

function Comparisons({ matrix, pair }: { matrix: Matrix; pair: Pair }): ReactElement {
  const show = ([id, versus]: Pair): void => replace({ screen: 'scores', tab: 'compare', id, versus });
  const input = { settings: matrix.settings, first: pair[0], second: pair[1] };
  const query = useQuery(api.compare.pair.queryOptions({ input, placeholderData: keepPreviousData }));
  const tab = useChoices((choices) => choices.comparisons);
  const top = useRef<HTMLDivElement>(null);
  const open = (chosen: Pair): void => {
    show(chosen);
    top.current?.scrollIntoView({ block: 'nearest' });
  };
  const disagreements = query.isSuccess && query.data.rounds > 0 && (
    <Updating isOutdated={query.isPlaceholderData}>
      <Disagreements comparison={query.data} />
    </Updating>
  );
  return (
    <>
      <div ref={top}>
        <HeadToHead contenders={matrix.contenders} pair={pair} onChoose={show} query={query} />
      </div>
      {matrix.pairs.length > 1 ? (
        <Tabs
          label="Comparisons"
          selected={tab}
          onChange={(comparisons) => choose({ comparisons })}
          tabs={[
            { id: 'disagreements', title: 'Disagreements', content: disagreements },
            { id: 'pairs', title: 'Every pair', content: <PairMatrix matrix={matrix} pair={pair} onChoose={open} /> },
          ]}
        />
      ) : (
        disagreements
      )}
    </>
  );
}

function NothingToCompare(): ReactElement {
  return (
    <NothingToScore icon={Scale} title="Nothing to compare yet">
      A comparison needs resolved rounds that were answered by two forecasters, or by one while the market had a fresh
      price.
    </NothingToScore>
  );
}

export function Compare({ asked }: { asked?: Pair }): ReactElement {
  const input = useFilters(({ scores }) => scores);
  const query = useQuery(api.compare.matrix.queryOptions({ input, placeholderData: keepPreviousData }));
  return (
    <Panel about="Two forecasters on the rounds that both answered." actions={<DerivedButton />}>
      <Loaded query={query} what="comparisons">
        {(matrix) => {
          const pair = pairIn(matrix, asked);
          return (
            <Updating isOutdated={query.isPlaceholderData}>
              {pair ? <Comparisons matrix={matrix} pair={pair} /> : <NothingToCompare />}
              <LeftOut excluded={matrix.excluded} hasScores={pair !== undefined} />
            </Updating>
          );
        }}
      </Loaded>
    </Panel>
  );
}
