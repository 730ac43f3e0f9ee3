import { Hourglass } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Counts, describeCounts, EXCLUSIONS, type Exclusion } from '../../../shared/scoring/wording.ts';
import { Button } from '../../components/Button.tsx';
import { Card } from '../../components/Layout.tsx';
import { Empty } from '../../components/States.tsx';
import { go } from '../../state/navigation.ts';

export function LeftOut({ excluded }: { excluded: Counts<Exclusion> }): ReactElement {
  const lines = describeCounts(EXCLUSIONS, excluded);
  if (lines.length === 0) return <p className="muted">Nothing was left out.</p>;
  return (
    <Card title="Left out, and why">
      <ul className="plain-list left-out">
        {lines.map(({ amount, why }) => (
          <li key={why}>
            <span className="strong numeric">{amount}</span> <span className="muted">{why}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function NothingToScore(): ReactElement {
  return (
    <div className="card">
      <Empty
        icon={Hourglass}
        title="Nothing to score yet"
        actions={<Button onPress={() => go({ screen: 'events' })}>Go to events</Button>}
      >
        Scores need resolved events that pass the filters. Import some, or forecast open events and come back when they
        settle.
      </Empty>
    </div>
  );
}
