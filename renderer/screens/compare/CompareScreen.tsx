import './compare.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Scale } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Matrix } from '../../../shared/contract/compare.ts';
import { Button } from '../../components/Button.tsx';
import { Page } from '../../components/Layout.tsx';
import { Empty, Loaded } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { go, useNavigation } from '../../state/navigation.ts';
import { DerivedButton } from '../scores/DerivedDialog.tsx';
import { LeftOut } from '../scores/LeftOut.tsx';
import { ScoreFilters } from '../scores/ScoreFilters.tsx';
import { Disagreements } from './Disagreements.tsx';
import { HeadToHead, type Pair } from './HeadToHead.tsx';
import { PairMatrix } from './PairMatrix.tsx';

/** The pair that was asked for, unless a filter has taken one of them away. */
function pairIn({ contenders, pairs }: Matrix, asked: Pair | undefined): Pair | undefined {
  if (asked?.every((row) => contenders.some((one) => one.row === row))) return asked;
  return pairs[0] && [pairs[0].first, pairs[0].second];
}

function Comparisons({ matrix, pair }: { matrix: Matrix; pair: Pair }): ReactElement {
  const replace = useNavigation((navigation) => navigation.replace);
  const choose = (chosen: Pair): void => replace({ screen: 'compare', pair: chosen });
  const input = { settings: matrix.settings, first: pair[0], second: pair[1] };
  const query = useQuery(api.compare.pair.queryOptions({ input, placeholderData: keepPreviousData }));
  return (
    <>
      <HeadToHead contenders={matrix.contenders} pair={pair} onChoose={choose} query={query} />
      {matrix.pairs.length > 1 && <PairMatrix matrix={matrix} pair={pair} onChoose={choose} />}
      {query.isSuccess && query.data.rounds > 0 && <Disagreements comparison={query.data} />}
    </>
  );
}

function NothingToCompare(): ReactElement {
  return (
    <div className="card">
      <Empty
        icon={Scale}
        title="Nothing to compare yet"
        actions={<Button onPress={() => go({ screen: 'events' })}>Go to events</Button>}
      >
        A comparison needs resolved rounds that pass the filters and were answered by two forecasters, or by one while
        the market had a fresh price.
      </Empty>
    </div>
  );
}

export function CompareScreen({ asked }: { asked?: Pair }): ReactElement {
  const input = useFilters(({ scores }) => scores);
  const query = useQuery(api.compare.matrix.queryOptions({ input, placeholderData: keepPreviousData }));
  return (
    <Page title="Compare" about="Two forecasters on the rounds that both answered." actions={<DerivedButton />}>
      <ScoreFilters />
      <Loaded query={query} what="comparisons">
        {(matrix) => {
          const pair = pairIn(matrix, asked);
          return (
            <div className={query.isPlaceholderData ? 'stack outdated' : 'stack'} aria-busy={query.isPlaceholderData}>
              {pair ? <Comparisons matrix={matrix} pair={pair} /> : <NothingToCompare />}
              <LeftOut excluded={matrix.excluded} />
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}
