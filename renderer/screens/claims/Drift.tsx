import { FileCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ClaimFilter, DriftedRule } from '../../../shared/contract/claims.ts';
import { countOf } from '../../../shared/model/format.ts';
import { Button } from '../../components/Button.tsx';
import { Card } from '../../components/Layout.tsx';
import { Empty, Query } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { Revision } from '../event/Rule.tsx';
import type { Focus } from './parts.tsx';

const PAGE = 25;

function focusOn({ title, event }: DriftedRule): Focus {
  return {
    description: `Claims on “${title}” whose rule has changed.`,
    filter: { drifted: true, group: { by: 'event', key: event } },
  };
}

export function Drift({ filter, onShow }: { filter: ClaimFilter; onShow: (focus: Focus) => void }): ReactElement {
  const [shown, setShown] = useState(PAGE);
  return (
    <Query of={api.claims.drift.queryOptions({ input: filter })} what="drift">
      {(rules) => (
        <>
          {rules.length === 0 && (
            <Empty icon={FileCheck} title="No rule has changed under these claims">
              If a venue rewords a rule after a claim was written, the difference appears here at the next sync.
            </Empty>
          )}
          {rules.slice(0, shown).map((rule) => (
            <Card
              key={rule.version}
              title={rule.title}
              actions={<Button onPress={() => onShow(focusOn(rule))}>Show the claims</Button>}
            >
              <p className="muted">
                {countOf(rule.claims, 'claim')} by {rule.forecasters.join(', ')}. Last amended{' '}
                <Time at={rule.amendedAt} />.
              </p>
              <Revision revision={rule} />
            </Card>
          ))}
          {rules.length > shown && <Button onPress={() => setShown(shown + PAGE)}>Show more</Button>}
        </>
      )}
    </Query>
  );
}
