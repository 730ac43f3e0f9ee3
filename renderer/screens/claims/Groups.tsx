import { FileCheck, Network } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ClaimFilter, DriftedRule, ExposureGroup, Grouping } from '../../../shared/contract/claims.ts';
import { countOf, formatCount } from '../../../shared/model/format.ts';
import { describeExposure, EXPOSURE_COLUMNS } from '../../../shared/presentation/claim-words.ts';
import { Button } from '../../components/Button.tsx';
import { choicesOf, Segmented } from '../../components/Fields.tsx';
import { Card } from '../../components/Layout.tsx';
import { TitleButton } from '../../components/Links.tsx';
import { Empty, Notice, Query } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { Revision } from '../event/Rule.tsx';

/** The claims behind a row of Exposure or Drift. */
export interface Focus {
  description: string;
  filter: Partial<ClaimFilter>;
}

const GROUPINGS = choicesOf({ source: 'By source', event: 'By event', assumption: 'By assumption' });

/** With no position taken, two columns would be empty. */
function columnsOf(groups: ExposureGroup[]): Column<ExposureGroup>[] {
  const used = EXPOSURE_COLUMNS.filter(({ value }) => groups.some((group) => value(group) !== null));
  return [
    {
      header: 'Rests on',
      cell: ({ name }) => <TitleButton title={name} />,
      below: ({ url }) => url && URL.parse(url)?.hostname,
    },
    ...used.map((column) => ({ ...column, width: 88 })),
  ];
}

export function Exposure({ filter, onShow }: { filter: ClaimFilter; onShow: (focus: Focus) => void }): ReactElement {
  const [by, setBy] = useState<Grouping>('source');
  const show = ({ key, name }: ExposureGroup): void =>
    onShow({ description: `Claims that rest on the ${by} “${name}”.`, filter: { group: { by, key } } });
  return (
    <>
      <div className="row">
        <Segmented label="Group by" value={by} onChange={setBy} choices={GROUPINGS} />
        <span className="muted small">Claims that rest on one thing are one bet, however many there are.</span>
      </div>
      <Query of={api.claims.exposure.queryOptions({ input: { ...filter, by } })} what="exposure">
        {(exposure) =>
          exposure.total === 0 ? (
            <Empty icon={Network} title="Nothing to group">
              {exposure.all.claims === 0
                ? 'Claims that share a source, an event or an assumption are grouped here. Make a forecast, or widen the filters.'
                : `${describeExposure(by, exposure)} Try another grouping.`}
            </Empty>
          ) : (
            <>
              <Notice>{describeExposure(by, exposure)}</Notice>
              <Table
                boxed
                label="Exposure"
                columns={columnsOf(exposure.groups)}
                rows={exposure.groups}
                onOpen={show}
                minWidth={590}
              />
              {exposure.groups.length < exposure.total && (
                <p className="muted small">
                  The largest {exposure.groups.length} of {formatCount(exposure.total)} are shown.
                </p>
              )}
            </>
          )
        }
      </Query>
    </>
  );
}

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
