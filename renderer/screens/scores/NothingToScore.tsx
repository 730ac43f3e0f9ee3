import { Hourglass, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Button } from '../../components/Button.tsx';
import { Empty } from '../../components/States.tsx';
import { useFilters } from '../../state/filters.ts';

interface Props {
  icon?: LucideIcon;
  title?: string;
  children?: ReactNode;
}

/** Where filters may be the cause, it offers to clear them. */
export function NothingToScore({ icon = Hourglass, title = 'Nothing to score yet', children }: Props): ReactElement {
  const { scores, setScores } = useFilters();
  const {
    filter: { shape, ...filter },
    common,
    afterScheduledClose,
  } = scores;
  const isFiltered = common || afterScheduledClose || Object.values(filter).some((value) => value?.length);
  const clear = (): void => setScores({ filter: { shape }, common: false, afterScheduledClose: false });
  const action = isFiltered ? (
    <Button onPress={clear}>Clear the filters</Button>
  ) : (
    <Button to={{ screen: 'events' }}>Go to events</Button>
  );
  return (
    <div className="card">
      <Empty icon={icon} title={title} actions={action}>
        {children ??
          'Scores need resolved events. Import some, or forecast open events and come back when they settle.'}
        {isFiltered && ' Filters are on, and may be hiding some.'}
      </Empty>
    </div>
  );
}
