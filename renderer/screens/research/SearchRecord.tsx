import { Settings } from 'lucide-react';
import type { ReactElement } from 'react';
import { droppedInWords, hasFailed } from '../../../shared/contract/research.ts';
import type { Search } from '../../../shared/model/context.ts';
import { countOf } from '../../../shared/model/format.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { Card, Facts } from '../../components/Layout.tsx';
import { Notices } from '../../components/Notice.tsx';
import { go } from '../../state/navigation.ts';

function BackEnds({ backEnds }: Pick<Search, 'backEnds'>): ReactElement {
  return (
    <ul className="plain-list search-record">
      {backEnds.map(({ name, results, error }) => (
        <li key={name}>
          {error ? (
            <>
              <Badge tone="bad">Failed{results > 0 && ` after ${countOf(results, 'result')}`}</Badge> {error}
            </>
          ) : (
            `${name}: ${countOf(results, 'result')}`
          )}
        </li>
      ))}
    </ul>
  );
}

export function SearchRecord({ search }: { search: Search }): ReactElement {
  const { queries, backEnds, model, dropped, retrospective, warnings = [] } = search;
  const hasWorked = !hasFailed(search);
  return (
    <Card
      title="Search record"
      actions={
        <Button look="quiet" icon={Settings} onPress={() => go({ screen: 'settings', tab: 'sources' })}>
          Search settings
        </Button>
      }
    >
      <Facts
        items={[
          [queries.length === 1 ? 'Query' : 'Queries', queries.map((query) => `“${query}”`).join(', ')],
          [
            'Written by',
            model
              ? 'The search model, whose calls are in the audit trail'
              : "No model: it is the event's title, and the results are unranked",
          ],
          ['Back ends', <BackEnds key="back ends" backEnds={backEnds} />],
          ['Left out', hasWorked && (droppedInWords(dropped) || 'Nothing')],
          [
            'Timing',
            retrospective ? (
              <Badge key="flag" tone="warn">
                Searched after the fact
              </Badge>
            ) : (
              hasWorked && 'Live'
            ),
          ],
        ]}
      />
      <Notices tone="warn" texts={warnings} />
    </Card>
  );
}
