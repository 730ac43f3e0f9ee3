import { Settings } from 'lucide-react';
import type { ReactElement } from 'react';
import { droppedInWords, hasFailed } from '../../../shared/contract/research.ts';
import type { Search } from '../../../shared/model/context.ts';
import { countOf } from '../../../shared/model/format.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { Card, Fact, Facts } from '../../components/Layout.tsx';
import { Notices } from '../../components/Notice.tsx';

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
        <Button look="quiet" icon={Settings} to={{ screen: 'settings', tab: 'sources' }}>
          Search settings
        </Button>
      }
    >
      <Facts>
        <Fact name={queries.length === 1 ? 'Query' : 'Queries'}>{queries.map((query) => `“${query}”`).join(', ')}</Fact>
        <Fact name="Written by">
          {model
            ? 'The search model, whose calls are in the audit trail'
            : "No model: it is the event's title, and the results are unranked"}
        </Fact>
        <Fact name="Back ends">
          <BackEnds backEnds={backEnds} />
        </Fact>
        <Fact name="Left out">{hasWorked && (droppedInWords(dropped) || 'Nothing')}</Fact>
        <Fact name="Timing">
          {retrospective ? <Badge tone="warn">Searched after the fact</Badge> : hasWorked && 'Live'}
        </Fact>
      </Facts>
      <Notices tone="warn" texts={warnings} />
    </Card>
  );
}
